<?xml version='1.0' encoding='UTF-8'?>
<tileset version="1.10" name="tiles" tilewidth="32" tileheight="32" tilecount="24" columns="8">
 <image source="tiles.png" width="256" height="96" />
 <tile id="0" type="ground" />
 <tile id="1" type="ground" />
 <tile id="2" type="ground" />
 <tile id="3" type="ground" />
 <tile id="4" type="ground" />
 <tile id="5" type="ground" />
 <tile id="6" type="ground" />
 <tile id="7" type="ground" />
 <tile id="8" type="plank" />
 <tile id="9" type="thorns" />
 <tile id="10" type="mushroom" />
 <tile id="14" type="star" />
 <tile id="15" type="ground">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0">
    <polygon points="0,32 32,16 32,32" />
   </object>
  </objectgroup>
 </tile>
 <tile id="16" type="ground">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0">
    <polygon points="0,16 32,0 32,32 0,32" />
   </object>
  </objectgroup>
 </tile>
 <tile id="17" type="ground" />
</tileset>

# Examples of shapes, for a layer's stroke_templates. Points are x,y with y down, at any size and place.
version: 1
strokes:
  - name: bolt
    points: 60,0 0,55 50,50 0,100
  - name: "no way"
    points: 0,0 90,0 90,80

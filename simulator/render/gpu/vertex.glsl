// Places a batch's quads or triangles, by the rules of placement.py and triangles.py. There are no vertex attributes:
// each vertex reads its record from the frame's buffer (see encoding.py), which is uploaded as a texture.

uniform usampler2D records;
uniform sampler2D image;
uniform vec3 frame;    // its width and height, and 1 if the top row comes first, as in a texture, or else -1
uniform ivec2 batch;   // its first word, and 1 if it holds triangles
uniform vec2 state[5]; // its matrix's three columns and its clip's two corners, in pixels

flat out vec4 clip, source;
flat out vec4 steps;  // texels to a pixel: across the frame, then down it
flat out vec4 origin; // the first corner, in pixels and in texels
flat out uint flags;
out vec4 color;       // premultiplied

uvec4 four_words(int first) { return texelFetch(records, ivec2(first / 4 % ROW_TEXELS, first / 4 / ROW_TEXELS), 0); }
uint word(int index) { return four_words(index)[index & 3]; }
vec2 two_floats(int first) { return uintBitsToFloat(uvec2(word(first), word(first + 1))); }
vec2 two_shorts(uint both) { return vec2(both & 0xFFFFu, both >> 16); }
vec2 snap(vec2 pixels) { return floor(pixels * SUBPIXELS + 0.5) / SUBPIXELS; }
vec2 first_pixel(vec2 edge) { return ceil(snap(edge) - 0.5); }
float sum(vec4 values) { return dot(abs(values), vec4(1)); }

vec4 premultiplied(uint rgba) {
    vec4 straight = vec4(uvec4(rgba) >> uvec4(0, 8, 16, 24) & 255u) / 255.0;
    return vec4(straight.rgb * straight.a, straight.a);
}

mat2 rotation(float degrees) {
    float quarters = round(degrees / 90.0), rest = radians(degrees - 90.0 * quarters), quarter = mod(quarters, 4.0);
    float s = 1.0 - abs(quarter - 1.0), c = abs(quarter - 2.0) - 1.0;
    mat2 right_angle = mat2(c, s, -s, c);
    return rest == 0.0 ? right_angle : right_angle * mat2(cos(rest), sin(rest), -sin(rest), cos(rest));
}

// From 0 to 1 across the picture, to texels of the source area, less the first corner's.
mat2 to_texels() { return (flags & ROTATED) != 0u ? mat2(0, source.w, -source.z, 0) : mat2(source.z, 0, 0, source.w); }
vec2 first_texel() { return vec2((flags & ROTATED) != 0u ? source.z : 0.0, 0); }

// Each of these two sets the outputs and returns the vertex in pixels. `reach` is how far the primitive extends.
vec2 place_quad(mat2 matrix, out float reach) {
    int at = batch.x + gl_VertexID / 6 * QUAD_WORDS;
    uvec4 middle = four_words(at + 4), tail = four_words(at + 8);
    vec4 head = uintBitsToFloat(four_words(at)); // x, y, rotation, left
    vec3 box = uintBitsToFloat(middle.xyz);      // top, width, height
    source = vec4(two_shorts(middle.w), two_shorts(tail.x));
    color = premultiplied(tail.y);
    flags = tail.z >> 16 & ~REPEAT;

    mat2 turn = rotation(head.z), sides = matrix * turn * mat2(box.y, 0, 0, box.z);
    vec2 first = matrix * (head.xy + turn * vec2(head.w, box.x)) + state[2];
    mat2 change = to_texels() * inverse(sides);
    steps = vec4(change[0], change[1]);
    origin = vec4(snap(first), first_texel());
    if (min(sum(abs(steps) - vec4(1, 0, 0, 1)), sum(abs(steps) - vec4(0, 1, 1, 0))) < ONE_TO_ONE) {
        steps = round(steps);
        flags &= ~SMOOTH;
    }
    reach = sum(vec4(sides[0], sides[1])) + sum(vec4(first, 0, 0));

    // Two triangles. Drivers break ties on an edge in different ways, so an axis-aligned quad goes to whole pixels.
    vec2 corner = first + sides * vec2(ivec2(0x0E, 0x1C) >> gl_VertexID % 6 & 1);
    bool aligned = (sides[0].y == 0.0 && sides[1].x == 0.0) || (sides[0].x == 0.0 && sides[1].y == 0.0);
    return aligned ? clamp(first_pixel(corner), clip.xy, max(clip.xy, clip.zw)) : snap(corner);
}

vec2 place_triangle(mat2 matrix, out float reach) {
    int at = batch.x + gl_VertexID / 3 * TRIANGLE_WORDS, vertex = gl_VertexID % 3;
    source = vec4(two_shorts(word(at + 15)), two_shorts(word(at + 16)));
    color = premultiplied(word(at + 12 + vertex));
    flags = word(at + 17) >> 16;

    vec2 a = snap(matrix * two_floats(at) + state[2]), b = snap(matrix * two_floats(at + 2) + state[2]);
    vec2 c = snap(matrix * two_floats(at + 4) + state[2]), uv = two_floats(at + 6);
    mat2 change = to_texels() * mat2(two_floats(at + 8) - uv, two_floats(at + 10) - uv) * inverse(mat2(b - a, c - a));
    steps = vec4(change[0], change[1]);
    origin = vec4(a, first_texel() + to_texels() * uv);
    reach = sum(vec4(a, b)) + sum(vec4(c, 0, 0));

    // A level edge through pixel centres moves up a little, so that every driver gives them to the triangle below it.
    vec2 corner = vertex == 0 ? a : vertex == 1 ? b : c;
    return corner - vec2(0, fract(corner.y) == 0.5 ? 1.0 / SUBPIXELS : 0.0);
}

void main() {
    clip = vec4(max(first_pixel(state[3]), 0.0), min(first_pixel(state[4]), frame.xy));
    mat2 matrix = mat2(state[0], state[1]);
    float reach;
    vec2 corner;
    if (batch.y == 0) corner = place_quad(matrix, reach);
    else corner = place_triangle(matrix, reach);

    vec2 size = vec2(textureSize(image, 0));
    bool has_source = min(source.z, source.w) > 0.0 && all(lessThanEqual(source.xy + source.zw, size));
    bool drawn = ((flags & SOLID) != 0u || has_source) && reach < FAR;
    gl_Position = vec4(drawn ? (corner / frame.xy * 2.0 - 1.0) * vec2(1, frame.z) : vec2(0), 0, 1);
}

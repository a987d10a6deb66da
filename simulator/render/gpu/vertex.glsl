// Places a batch's quads or triangles, by the rules of placement.py and triangles.py. There are no vertex attributes:
// each vertex reads its record from a texture. shaders.py defines the program's macros, and each field's `_WORD`.

uniform usampler2D records;
uniform sampler2D image;
uniform vec3 target;     // its width and height, and 1 if the top row comes first, as in a texture, or else -1
uniform int first_word;  // of the draw call's records
uniform vec2 matrix[3];  // its columns, to pixels
uniform float grid;      // the steps to a pixel that the driver rounds corners to, and interpolates between

out vec2 at;  // where the pixel lies in the source area, in texels
flat out vec4 source;
flat out uint flags;
#ifndef NEAREST
flat out vec2 texel_size;  // as a share of the texture
#endif
#ifdef QUADS
flat
#endif
out vec4 color;  // premultiplied

mat2 steps;   // texels to a pixel
vec4 origin;  // a point, in pixels and in texels

uvec4 four_words(int texel) { return texelFetch(records, ivec2(texel % ROW_TEXELS, texel / ROW_TEXELS), 0); }
vec2 two_shorts(uint both) { return vec2(both & 0xFFFFu, both >> 16); }
vec2 snap(vec2 pixels) { return floor(pixels * SUBPIXELS + 0.5) / SUBPIXELS; }
float sum(vec4 values) { return dot(abs(values), vec4(1)); }
vec4 entries(mat2 values) { return vec4(values[0], values[1]); }

vec4 premultiplied(uint rgba) {
    vec4 straight = vec4(uvec4(rgba) >> uvec4(0, 8, 16, 24) & 255u) / 255.0;
    return vec4(straight.rgb * straight.a, straight.a);
}

// From 0 to 1 across the picture, to texels of the source area, less the first corner's.
mat2 to_texels() { return (flags & ROTATED) != 0u ? mat2(0, source.w, -source.z, 0) : mat2(source.z, 0, 0, source.w); }
vec2 first_texel() { return vec2((flags & ROTATED) != 0u ? source.z : 0.0, 0); }

// Each `place` sets `steps`, `origin` and what the record holds, and returns the vertex in pixels. `reach` is how far
// the primitive extends.

#ifdef QUADS
#define WORD(index) record[(index) / 4][(index) % 4]
#define FLOAT(index) uintBitsToFloat(WORD(index))

mat2 rotation(float degrees) {
    float quarters = round(degrees / 90.0);
    float rest = radians(degrees - 90.0 * quarters);
    float quarter = mod(quarters, 4.0);
    float s = 1.0 - abs(quarter - 1.0);
    float c = abs(quarter - 2.0) - 1.0;
    mat2 right_angle = mat2(c, s, -s, c);
    return rest == 0.0 ? right_angle : right_angle * mat2(cos(rest), sin(rest), -sin(rest), cos(rest));
}

vec2 place(mat2 linear, out float reach) {
    int texel = (first_word + (gl_VertexID >> 2) * RECORD_WORDS) >> 2;
    uvec4 record[RECORD_WORDS / 4];
    for (int i = 0; i < RECORD_WORDS / 4; i++) record[i] = four_words(texel + i);
    source = vec4(two_shorts(WORD(SOURCE_WORD)), two_shorts(WORD(SOURCE_WORD + 1)));
    color = premultiplied(WORD(COLOR_WORD));
    flags = WORD(FLAGS_WORD) >> FLAGS_SHIFT;

    mat2 turn = rotation(FLOAT(ROTATION_WORD));
    mat2 sides = linear * turn * mat2(FLOAT(WIDTH_WORD), 0, 0, FLOAT(HEIGHT_WORD));
    vec2 position = vec2(FLOAT(X_WORD), FLOAT(Y_WORD));
    vec2 first = linear * (position + turn * vec2(FLOAT(LEFT_WORD), FLOAT(TOP_WORD))) + matrix[2];
    steps = to_texels() * inverse(sides);
    origin = vec4(snap(first), first_texel());
    vec4 sizes = abs(entries(steps));
    if (min(sum(sizes - vec4(1, 0, 0, 1)), sum(sizes - vec4(0, 1, 1, 0))) < ONE_TO_ONE) {
        // Each pixel's centre is put on a texel's, where no rounding of the interpolation can change the choice.
        steps = mat2(round(entries(steps)));
        origin.xy = ceil(origin.xy - 0.5);
        flags &= ~SMOOTH;
    }
    reach = sum(entries(sides)) + sum(vec4(first, 0, 0));

    // Drivers break ties on an edge in different ways, so an axis-aligned quad goes to whole pixels.
    vec2 corner = snap(first + sides * vec2(ivec2(gl_VertexID, gl_VertexID >> 1) & 1));
    bool aligned = (sides[0].y == 0.0 && sides[1].x == 0.0) || (sides[0].x == 0.0 && sides[1].y == 0.0);
    return aligned ? clamp(ceil(corner - 0.5), vec2(0), target.xy) : corner;
}
#endif

#ifdef TRIANGLES
uint word(int index) { return four_words(index / 4)[index & 3]; }
vec2 two_floats(int first) { return uintBitsToFloat(uvec2(word(first), word(first + 1))); }

vec2 place(mat2 linear, out float reach) {
    int start = first_word + gl_VertexID / 3 * RECORD_WORDS;
    int vertex = gl_VertexID % 3;
    source = vec4(two_shorts(word(start + SOURCE_WORD)), two_shorts(word(start + SOURCE_WORD + 1)));
    color = premultiplied(word(start + COLOR_WORD + vertex));
    flags = word(start + FLAGS_WORD) >> FLAGS_SHIFT;

    vec2 a = snap(linear * two_floats(start + XY_WORD) + matrix[2]);
    vec2 b = snap(linear * two_floats(start + XY_WORD + 2) + matrix[2]);
    vec2 c = snap(linear * two_floats(start + XY_WORD + 4) + matrix[2]);
    vec2 uv = two_floats(start + UV_WORD);
    mat2 uv_sides = mat2(two_floats(start + UV_WORD + 2) - uv, two_floats(start + UV_WORD + 4) - uv);
    steps = to_texels() * uv_sides * inverse(mat2(b - a, c - a));
    origin = vec4(a, first_texel() + to_texels() * uv);
    reach = sum(vec4(a, b)) + sum(vec4(c, 0, 0));

    // A level edge through pixel centres moves up a little, so that every driver gives them to the triangle below it.
    vec2 corner = vertex == 0 ? a : vertex == 1 ? b : c;
    return corner - vec2(0, fract(corner.y) == 0.5 ? 1.0 / SUBPIXELS : 0.0);
}
#endif

void main() {
    float reach;
    vec2 corner = place(mat2(matrix[0], matrix[1]), reach);
    vec2 size = vec2(textureSize(image, 0));
    bool has_source = min(source.z, source.w) > 0.0 && all(lessThanEqual(source.xy + source.zw, size));
    bool drawn = ((flags & SOLID) != 0u || has_source) && reach < FAR;

#ifdef NEAREST
    flags &= ~SMOOTH;
#else
    texel_size = 1.0 / size;
#endif
    vec2 nudge = (flags & SMOOTH) == 0u ? NUDGE : vec2(0);
    at = origin.zw + steps * (roundEven(corner * grid) / grid - origin.xy + nudge);
    gl_Position = vec4(drawn ? (corner / target.xy * 2.0 - 1.0) * vec2(1, target.z) : vec2(0), 0, 1);
}

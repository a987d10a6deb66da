"""The GLSL that draws a display list. It reads the packed quads as they are, and follows `placement`."""

from engine.graphics.display_list import ADDITIVE, QUAD, ROTATED, SMOOTH, SOLID
from engine.graphics.placement import FAR, NUDGE_X, NUDGE_Y, ONE_TO_ONE, SUBPIXELS

HEADER = f"""#version 330 core
const uint SMOOTH = {SMOOTH}u, ADDITIVE = {ADDITIVE}u, SOLID = {SOLID}u, ROTATED = {ROTATED}u;
const int QUAD_WORDS = {QUAD.itemsize // 4};
const float SUBPIXELS = {SUBPIXELS}.0, ONE_TO_ONE = {ONE_TO_ONE}, FAR = {FAR};
const vec2 NUDGE = vec2({NUDGE_X}, {NUDGE_Y});

uniform sampler2D image;
uniform vec2 frame_size;
uniform bool top_first;  // a texture's first row is its top one; a window's is its bottom one
"""

VERTEX = f"""{HEADER}
uniform usamplerBuffer quads;
uniform samplerBuffer states;  // three texels to a row of `state_table`
uniform float scale;
uniform uint texture_count;

flat out vec4 clip, color, source;
flat out vec4 steps;   // texels to a pixel: across the frame, then down it
flat out vec4 origin;  // the first corner, in pixels and in texels
flat out uint flags;

uint word(int index) {{ return texelFetch(quads, gl_VertexID / 6 * QUAD_WORDS + index).r; }}
vec2 floats(int index) {{ return uintBitsToFloat(uvec2(word(index), word(index + 1))); }}
uvec2 shorts(int index) {{ return uvec2(word(index)) >> uvec2(0, 16) & 0xFFFFu; }}
vec2 snap(vec2 pixels) {{ return floor(pixels * SUBPIXELS + 0.5) / SUBPIXELS; }}
vec2 first_pixel(vec2 edge) {{ return ceil(snap(edge) - 0.5); }}
float sum(vec4 values) {{ return dot(abs(values), vec4(1)); }}

int find_state() {{
    int low = 0, high = textureSize(states) / 3;
    while (high - low > 1) {{
        int middle = (low + high) / 2;
        if (int(texelFetch(states, middle * 3).x) <= gl_VertexID / 6) low = middle; else high = middle;
    }}
    return low * 3;
}}

mat2 turning(float degrees) {{
    float quarters = round(degrees / 90.0), rest = radians(degrees - 90.0 * quarters), quarter = mod(quarters, 4.0);
    float s = 1.0 - abs(quarter - 1.0), c = abs(quarter - 2.0) - 1.0;
    mat2 right_angle = mat2(c, s, -s, c);
    return rest == 0.0 ? right_angle : right_angle * mat2(cos(rest), sin(rest), -sin(rest), cos(rest));
}}

void main() {{
    int state = find_state();
    vec4 head = texelFetch(states, state), tail = texelFetch(states, state + 1), box = texelFetch(states, state + 2);
    mat2 matrix = mat2(head.zw, tail.xy), turn = turning(floats(2).x);
    vec2 first = (matrix * (floats(0) + turn * floats(3)) + tail.zw) * scale, size = floats(5) * scale;
    mat2 sides = matrix * turn * mat2(size.x, 0, 0, size.y);
    uvec2 texture_and_flags = shorts(10);
    flags = texture_and_flags.y;
    source = vec4(shorts(7), shorts(8));
    clip = vec4(max(first_pixel(box.xy * scale), 0.0), min(first_pixel(box.zw * scale), frame_size));
    color = vec4(uvec4(word(9)) >> uvec4(0, 8, 16, 24) & 255u) / 255.0;
    color.rgb *= color.a;
    if ((flags & ADDITIVE) != 0u) color.a = 0.0;

    bool turned = (flags & ROTATED) != 0u;
    mat2 to_texels = (turned ? mat2(0, source.w, -source.z, 0) : mat2(source.z, 0, 0, source.w)) * inverse(sides);
    steps = vec4(to_texels[0], to_texels[1]);
    origin = vec4(snap(first), turned ? source.z : 0.0, 0);
    if (min(sum(abs(steps) - vec4(1, 0, 0, 1)), sum(abs(steps) - vec4(0, 1, 1, 0))) < ONE_TO_ONE) {{
        steps = round(steps);
        flags &= ~SMOOTH;
    }}

    // Two triangles. Drivers break ties on an edge in different ways, so an upright quad goes to whole pixels.
    vec2 corner = first + sides * vec2(ivec2(0x0E, 0x1C) >> gl_VertexID % 6 & 1);
    bool upright = (sides[0].y == 0.0 && sides[1].x == 0.0) || (sides[0].x == 0.0 && sides[1].y == 0.0);
    corner = upright ? clamp(first_pixel(corner), clip.xy, max(clip.xy, clip.zw)) : snap(corner);

    bool has_source = texture_and_flags.x < texture_count && min(source.z, source.w) > 0.0
        && all(lessThanEqual(source.xy + source.zw, vec2(textureSize(image, 0))));
    bool drawn = ((flags & SOLID) != 0u || has_source) && sum(vec4(sides)) + sum(vec4(first, 0, 0)) < FAR;
    gl_Position = vec4(drawn ? (corner / frame_size * 2.0 - 1.0) * vec2(1, top_first ? 1 : -1) : vec2(0), 0, 1);
}}
"""

FRAGMENT = f"""{HEADER}
flat in vec4 clip, color, source, steps, origin;
flat in uint flags;
out vec4 result;

void main() {{
    vec2 pixel = vec2(gl_FragCoord.x, top_first ? gl_FragCoord.y : frame_size.y - gl_FragCoord.y);
    bool crisp = (flags & SMOOTH) == 0u;
    vec2 at = origin.zw + mat2(steps) * (pixel - origin.xy + (crisp ? NUDGE : vec2(0)));
    at = source.xy + clamp(crisp ? floor(at) + 0.5 : at, vec2(0.5), source.zw - 0.5);
    vec4 texel = (flags & SOLID) != 0u ? vec4(1) : textureLod(image, at / vec2(textureSize(image, 0)), 0.0);
    result = all(greaterThan(pixel, clip.xy)) && all(lessThan(pixel, clip.zw)) ? texel * color : vec4(0);
}}
"""

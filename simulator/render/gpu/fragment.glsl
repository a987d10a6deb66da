// Samples and tints. The result is premultiplied. The scissor test does the clipping.

uniform sampler2D image;

// The vertex shader says what these are.
in vec2 at;
flat in vec4 source;
flat in uint flags;
#ifndef NEAREST
flat in vec2 texel_size;
#endif
#ifdef QUADS
flat
#endif
in vec4 color;
out vec4 result;

#ifdef NEAREST
vec4 sampled() {
    return texelFetch(image, ivec2(source.xy) + ivec2(clamp(at, vec2(0.5), source.zw - 0.5)), 0);
}
#else
#ifdef TRIANGLES
// A whole texel, wrapped within the source area. The half keeps mod() away from its boundary.
vec4 wrapped(vec2 texel) {
    return texelFetch(image, ivec2(source.xy + mod(texel + 0.5, source.zw)), 0);
}

// GL can repeat only a whole texture, and the area may be part of an atlas.
vec4 repeated(vec2 position) {
    vec2 first = floor(position - 0.5);
    vec2 weight = position - 0.5 - first;
    vec4 upper = mix(wrapped(first), wrapped(first + vec2(1, 0)), weight.x);
    vec4 lower = mix(wrapped(first + vec2(0, 1)), wrapped(first + 1.0), weight.x);
    return mix(upper, lower, weight.y);
}
#endif

vec4 sampled() {
    vec2 position = (flags & SMOOTH) == 0u ? floor(at) + 0.5 : at;
#ifdef TRIANGLES
    if ((flags & REPEAT) != 0u) return repeated(position);
#endif
    return textureLod(image, (source.xy + clamp(position, vec2(0.5), source.zw - 0.5)) * texel_size, 0.0);
}
#endif

void main() {
    result = (flags & SOLID) != 0u ? color : sampled() * color;
}

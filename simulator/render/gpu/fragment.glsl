// Samples and tints. The result is premultiplied. The scissor test does the clipping.

uniform sampler2D image;
uniform vec3 target;

// The vertex shader says what these are. It has added the nudge of crisp sampling to `origin`.
flat in vec4 source, steps, origin;
flat in vec2 texel_size;
flat in uint flags;
#ifdef QUADS
flat
#endif
in vec4 color;
out vec4 result;

vec4 clamped(vec2 at) {
    vec2 texel = source.xy + clamp(at, vec2(0.5), source.zw - 0.5);
    return textureLod(image, texel * texel_size, 0.0);
}

#ifdef TRIANGLES
// A whole texel, wrapped within the source area. The half keeps mod() away from its boundary.
vec4 wrapped(vec2 texel) {
    return texelFetch(image, ivec2(source.xy + mod(texel + 0.5, source.zw)), 0);
}

// GL can repeat only a whole texture, and the area may be part of an atlas.
vec4 repeated(vec2 at) {
    vec2 first = floor(at - 0.5);
    vec2 weight = at - 0.5 - first;
    vec4 upper = mix(wrapped(first), wrapped(first + vec2(1, 0)), weight.x);
    vec4 lower = mix(wrapped(first + vec2(0, 1)), wrapped(first + 1.0), weight.x);
    return mix(upper, lower, weight.y);
}
#endif

// Where this pixel lies in the source area, in texels.
vec2 position() {
    vec2 pixel = vec2(gl_FragCoord.x, target.z > 0.0 ? gl_FragCoord.y : target.y - gl_FragCoord.y);
    vec2 at = origin.zw + mat2(steps.xy, steps.zw) * (pixel - origin.xy);
    return (flags & SMOOTH) == 0u ? floor(at) + 0.5 : at;
}

vec4 sampled() {
    if ((flags & SOLID) != 0u) return vec4(1);
    vec2 at = position();
#ifdef TRIANGLES
    if ((flags & REPEAT) != 0u) return repeated(at);
#endif
    return clamped(at);
}

void main() {
    result = sampled() * color;
}

// Samples and tints. The result is premultiplied, and under every blend a clear one changes nothing.

uniform sampler2D image;
uniform vec3 frame;

flat in vec4 clip, source, steps, origin;
flat in uint flags;
in vec4 color;
out vec4 result;

// A whole texel, wrapped within the source area. The half keeps mod() away from its boundary.
vec4 wrapped(vec2 texel) { return texelFetch(image, ivec2(source.xy + mod(texel + 0.5, source.zw)), 0); }

// GL can repeat only a whole texture, and the area may be part of an atlas.
vec4 repeated(vec2 at) {
    vec2 first = floor(at - 0.5), weight = at - 0.5 - first;
    vec4 upper = mix(wrapped(first), wrapped(first + vec2(1, 0)), weight.x);
    return mix(upper, mix(wrapped(first + vec2(0, 1)), wrapped(first + 1.0), weight.x), weight.y);
}

vec4 clamped(vec2 at) {
    return textureLod(image, (source.xy + clamp(at, vec2(0.5), source.zw - 0.5)) / vec2(textureSize(image, 0)), 0.0);
}

void main() {
    vec2 pixel = vec2(gl_FragCoord.x, frame.z > 0.0 ? gl_FragCoord.y : frame.y - gl_FragCoord.y);
    bool crisp = (flags & SMOOTH) == 0u;
    vec2 at = origin.zw + mat2(steps.xy, steps.zw) * (pixel - origin.xy + (crisp ? NUDGE : vec2(0)));
    if (crisp) at = floor(at) + 0.5;
    vec4 texel = vec4(1);
    if ((flags & SOLID) == 0u) {
        if ((flags & REPEAT) != 0u) texel = repeated(at);
        else texel = clamped(at);
    }
    result = all(greaterThan(pixel, clip.xy)) && all(lessThan(pixel, clip.zw)) ? texel * color : vec4(0);
}

cbuffer Batch : register(b1) {
    uint first_record;
    uint first_detail;
    uint has_scene_depth;
    float4 shading[SHADING_ROWS];
};

// Two elements for each record.
StructuredBuffer<uint4> records : register(t0);
StructuredBuffer<uint4> details : register(t1);
Texture2D<float> scene_depth : register(t2);
Texture2D<float4> scene_color : register(t3);
SamplerState scene_sampler : register(s3);

float4 mfx_shading_row(uint index) {
    return shading[index];
}

uint4 mfx_record_words(uint index) {
    return records[index];
}

uint4 mfx_detail_words(uint index) {
    return details[index];
}

float3 mfx_scene_color(float2 pixel) {
    float width, height;
    scene_color.GetDimensions(width, height);
    return scene_color.SampleLevel(scene_sampler, pixel / float2(width, height), 0.0).rgb;
}

// FUNCTIONS

cbuffer View : register(b0) {
    MfxView view;
};

struct Interpolated {
    float4 clip : SV_Position;
    float4 color : TEXCOORD0;
    float4 uv : TEXCOORD1;
    float4 position : TEXCOORD2;
    float4 normal : TEXCOORD3;
    nointerpolation float4 particle : TEXCOORD4;
    float4 custom : TEXCOORD5;
    float4 extra : TEXCOORD6;
};

Interpolated vertex_main(float3 position : POSITION, float3 normal : NORMAL, float2 uv : TEXCOORD0, float4 color : COLOR,
                         float handedness : TEXCOORD1, uint instance : SV_InstanceID) {
    MfxVertex vertex = { position, normal, uv, color, handedness };
    MfxVaryings v = mfx_expand_vertex(view, vertex, first_record, first_detail, instance);
    Interpolated result = { v.clip, v.color, v.uv, v.position, v.normal, v.particle, v.custom, v.extra };
    return result;
}

float4 fragment_main(Interpolated v, bool front : SV_IsFrontFace) : SV_Target {
    MfxFragment fragment = { v.clip.xy, front, 1e30 };
    if (MFX_READS_SCENE_DEPTH && has_scene_depth != 0u) {
        fragment.scene_distance = mfx_distance_from_depth(view, scene_depth.Load(int3(v.clip.xy, 0)));
    }
    MfxVaryings varyings = { v.clip, v.color, v.uv, v.position, v.normal, v.particle, v.custom, v.extra };
    MfxShaded shaded = mfx_shade_fragment(view, varyings, fragment);
    if (MFX_DISCARDS && shaded.discarded) {
        discard;
    }
    return shaded.color;
}

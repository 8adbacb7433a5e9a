// The lights that reach a game through draw data.

#include "support.h"

// One particle rises at 2 m/s, with a red light.
static const char FLARE[] = "{ \"version\": 1, \"emitters\": [{"
                            "\"emission\": { \"rate\": 0, \"bursts\": [{ \"time\": 0, \"count\": 1 }] },"
                            "\"shape\": { \"type\": \"cone\", \"angle\": 0, \"radius\": 0 }, \"speed\": 2,"
                            "\"modules\": [{ \"type\": \"light\", \"color\": \"#ff0000\", \"intensity\": 5, \"range\": 3 }],"
                            "\"renderer\": { \"texture\": null, \"lighting\": 1 } }] }";

int main(void) {
    MotefxEffect *effect = NULL;
    MotefxInstance *instance = NULL;
    MotefxDraw *draw = NULL;
    MotefxLights found;
    OK(motefx_effect_load((const uint8_t *)FLARE, sizeof FLARE - 1, &effect));
    OK(motefx_instance_create(effect, 0, &instance));
    OK(motefx_draw_create(&draw));
    OK(motefx_draw_lights(draw, &found, sizeof found));
    EXPECT(found.light_count == 0);

    OK(motefx_instance_advance(instance, 0.5));
    OK(motefx_draw_fill(draw, &instance, 1, &CAMERA, sizeof CAMERA));
    OK(motefx_draw_lights(draw, &found, sizeof found));
    EXPECT(found.light_count == 1);
    const MotefxLight *light = found.lights;
    EXPECT(fabsf(light->position[1] - 1) < 1e-4f && light->range == 3 && light->intensity == 5);
    EXPECT(light->color[0] == 1 && light->color[1] == 0 && light->color[2] == 0);

    EXPECT(motefx_draw_lights(NULL, &found, sizeof found) != MOTEFX_STATUS_OK);
    EXPECT(motefx_draw_lights(draw, NULL, sizeof found) != MOTEFX_STATUS_OK);
    EXPECT(motefx_draw_lights(draw, &found, 1) != MOTEFX_STATUS_OK);

    // A lit material is told of the light in rows that follow its shading.
    MotefxMaterial material;
    MotefxExtraRows extra;
    OK(motefx_effect_material(effect, 0, &material, sizeof material));
    OK(motefx_draw_extra_rows(draw, 0, &extra, sizeof extra));
    EXPECT(extra.row_count > 0 && 16 * extra.row_count + sizeof(MotefxShading) == 16 * material.shading_rows);
    bool has_height = false;
    for (size_t row = 0; row < extra.row_count; row++) has_height |= fabsf(extra.floats[4 * row + 1] - 1) < 1e-4f;
    EXPECT(has_height);
    EXPECT(motefx_draw_extra_rows(draw, 1, &extra, sizeof extra) != MOTEFX_STATUS_OK);
    EXPECT(motefx_draw_extra_rows(draw, 0, NULL, sizeof extra) != MOTEFX_STATUS_OK);

    motefx_draw_free(draw);
    motefx_instance_free(instance);
    motefx_effect_free(effect);
    return 0;
}

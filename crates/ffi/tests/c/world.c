// The game's colliders, births at a given place, and an effect's reach.

#include "support.h"

#define FAILS(call, status) EXPECT((call) == MOTEFX_STATUS_##status && *motefx_last_error())

// It has no births of its own, and its particles stand still for 2 s unless the game throws them.
static const char DARTS[] = "{ \"version\": 1, \"emitters\": [{ \"emission\": { \"rate\": 0, \"budget\": 8 },"
                            "\"launch\": { \"points\": {} }, \"speed\": 0, \"lifetime\": 2, \"transform\": { \"position\": [0, 0, 3] },"
                            "\"modules\": [{ \"type\": \"game_colliders\", \"response\": \"stick\" }],"
                            "\"renderer\": { \"type\": \"point\" } }] }";

int main(void) {
    MotefxEffect *effect = NULL;
    MotefxInstance *instance = NULL;
    MotefxManager *manager = NULL;
    OK(motefx_effect_load((const uint8_t *)DARTS, sizeof DARTS - 1, &effect));
    OK(motefx_instance_create(effect, 4, &instance));
    OK(motefx_manager_create(4, &manager));

    float reach = 0;
    OK(motefx_instance_reach(instance, &reach));
    EXPECT(fabsf(reach - 3) < 0.01f);

    // Each is centred under the dart, and has its top at this height.
    const MotefxEmitFrom from = {{5, 4, -3}, {0, 0, 0, 1}, {0, -10, 0}};
    const uint32_t shapes[] = {MOTEFX_COLLIDER_PLANE, MOTEFX_COLLIDER_SPHERE, MOTEFX_COLLIDER_CAPSULE, MOTEFX_COLLIDER_BOX};
    const float tops[] = {0, 0.5f, 1.5f, 1.5f};
    MotefxCollider collider = {1, 0, MOTEFX_COLLIDER_TELEPORTED, {5, 0, 0}, {0, 0, 0, 1}, {0.5f, 3, 1}};
    MotefxPlay play;
    OK(motefx_play_default(&play, sizeof play));
    uint64_t handle = 0;
    OK(motefx_manager_play(manager, effect, &play, sizeof play, &handle));
    for (size_t index = 0; index < 4; index++) {
        MotefxEvent hit;
        MotefxManagerEvent managed;
        collider.shape = shapes[index];
        OK(motefx_instance_restart(instance));
        OK(motefx_instance_set_colliders(instance, &collider, 1));
        OK(motefx_instance_emit_from(instance, 0, 1, &from));
        OK(motefx_instance_advance(instance, 0.5));
        OK(motefx_instance_event(instance, 0, &hit, sizeof hit));
        EXPECT(fabsf(hit.position[0] - 5) < 1e-3f && fabsf(hit.position[1] - tops[index]) < 1e-3f);

        OK(motefx_playing_restart(manager, handle));
        OK(motefx_manager_set_colliders(manager, &collider, 1));
        OK(motefx_playing_emit_from(manager, handle, 0, 1, &from));
        OK(motefx_manager_update(manager, 0.5, NULL, 0));
        OK(motefx_manager_event(manager, 0, &managed, sizeof managed));
        EXPECT(managed.particle.position[1] == hit.position[1]);
    }

    // A point 4 m to the side of the emitter takes the reach out by as much.
    MotefxPoint point = {{4, 0, 0}, {0, 1, 0}, {0, 0, 0}, {1, 1, 1, 1}};
    OK(motefx_instance_set_points(instance, &point, 1));
    OK(motefx_playing_set_points(manager, handle, &point, 1));
    OK(motefx_instance_reach(instance, &reach));
    EXPECT(fabsf(reach - 7) < 0.02f);
    OK(motefx_instance_set_points(instance, NULL, 0));
    FAILS(motefx_instance_set_points(instance, NULL, 1), NULL_POINTER);
    point.color[3] = NAN;
    FAILS(motefx_playing_set_points(manager, handle, &point, 1), BAD_ARGUMENT);

    OK(motefx_instance_set_colliders(instance, NULL, 0));
    FAILS(motefx_instance_set_colliders(instance, NULL, 1), NULL_POINTER);
    FAILS(motefx_manager_set_colliders(NULL, &collider, 1), NULL_POINTER);
    FAILS(motefx_instance_emit_from(instance, 0, 1, NULL), NULL_POINTER);
    FAILS(motefx_playing_emit_from(manager, handle, 1, 1, &from), BAD_ARGUMENT);
    FAILS(motefx_instance_reach(instance, NULL), NULL_POINTER);
    collider.size[0] = -1;
    FAILS(motefx_manager_set_colliders(manager, &collider, 1), BAD_ARGUMENT);
    collider.shape = 4;
    FAILS(motefx_instance_set_colliders(instance, &collider, 1), BAD_ARGUMENT);

    motefx_manager_free(manager);
    motefx_instance_free(instance);
    motefx_effect_free(effect);
    return 0;
}

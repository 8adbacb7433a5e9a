// The manager's functions, used well and badly, on the torch of verbs.c.

#include "support.h"

#define FAILS(call, status) EXPECT((call) == MOTEFX_STATUS_##status && *motefx_last_error())

static MotefxManager *manager;

static MotefxPlayingInfo info_of(uint64_t handle) {
    MotefxPlayingInfo info;
    OK(motefx_playing_info(manager, handle, &info, sizeof info));
    return info;
}

static size_t drawn(MotefxDraw *draw, uint32_t layers) {
    MotefxRecords records;
    OK(motefx_draw_fill_manager(draw, manager, layers, &CAMERA, sizeof CAMERA));
    OK(motefx_draw_records(draw, &records, sizeof records));
    return records.particle_count;
}

int main(int count, char **arguments) {
    EXPECT(count == 2);
    MotefxEffect *effect = load_torch(arguments[1]), *edited = load_torch(arguments[1]);
    MotefxDraw *draw = NULL;
    OK(motefx_draw_create(&draw));
    OK(motefx_manager_create(16, &manager));
    OK(motefx_manager_preload(manager, effect, 2));
    OK(motefx_draw_reserve(draw, manager));

    MotefxPlay play;
    uint64_t torch = 0, other = 0, hash = 0;
    OK(motefx_play_default(&play, sizeof play));
    OK(motefx_manager_play(manager, effect, &play, sizeof play, &other));
    play.flags = MOTEFX_PLAY_SEEDED;
    play.seed = 7;
    OK(motefx_manager_play(manager, effect, &play, sizeof play, &torch));
    OK(motefx_playing_set_speed(manager, other, 0.5f));
    OK(motefx_playing_set_layers(manager, other, 2));
    OK(motefx_playing_set_priority(manager, other, -1));
    OK(motefx_manager_set_budget(manager, SIZE_MAX));
    OK(motefx_manager_update(manager, 0.5, NULL, 0));
    EXPECT(info_of(other).time == 0.25 && info_of(torch).seed == 7 && info_of(other).seed != 7);
    EXPECT(drawn(draw, 1) >= 50 && drawn(draw, 3) == drawn(draw, 1) + drawn(draw, 2) && drawn(draw, 4) == 0);

    // It plays on through a reload, as a plain instance does.
    MotefxInstance *plain = NULL;
    OK(motefx_instance_create(effect, 0, &plain));
    OK(motefx_instance_set_seed(plain, 7));
    OK(motefx_instance_seek(plain, 0.5));
    OK(motefx_manager_replace(manager, effect, edited));
    OK(motefx_playing_hash(manager, torch, &hash));
    EXPECT(hash == hash_of(plain));
    MotefxBatch batch;
    EXPECT(drawn(draw, 1) >= 50);
    OK(motefx_draw_batch(draw, 0, &batch, sizeof batch));
    EXPECT(batch.effect == edited);

    // This parallel camera sees a metre to each side of the origin.
    const MotefxViewer viewer = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}, {0, 0, 10}, 3};
    const MotefxTransform near = {{0.5f, 0, 0}, {0, 0, 0, 1}, 1}, nowhere = {{0, 0, 0}, {0, 0, 0, 0}, 1};
    const float heat = 2;
    MotefxManagerInfo info;
    OK(motefx_playing_set_max_distance(manager, other, 5));
    OK(motefx_playing_set_paused(manager, other, true));
    OK(motefx_playing_teleport(manager, torch, &near));
    OK(motefx_playing_set_transform(manager, torch, &near));
    OK(motefx_playing_set_parameter(manager, torch, "heat", &heat, 1));
    OK(motefx_playing_emit(manager, torch, SPARKS, 1));
    OK(motefx_manager_update(manager, 0.25, &viewer, 1));
    OK(motefx_manager_info(manager, &info, sizeof info));
    EXPECT(info.playing == 2 && info.shown == 1 && !info_of(other).shown && info_of(other).time == 0.25);
    OK(motefx_playing_set_seed(manager, other, 3));
    OK(motefx_playing_seek(manager, other, 4));
    EXPECT(info_of(other).time == 4 && info_of(other).seed == 3);
    OK(motefx_playing_restart(manager, other));
    EXPECT(info_of(other).time == 0);

    FAILS(motefx_manager_create(0, NULL), NULL_POINTER);
    FAILS(motefx_manager_preload(manager, effect, SIZE_MAX), BAD_ARGUMENT);
    FAILS(motefx_manager_play(manager, NULL, &play, sizeof play, &hash), NULL_POINTER);
    FAILS(motefx_manager_play(manager, effect, &play, 4, &hash), BAD_ARGUMENT);
    FAILS(motefx_manager_update(manager, NAN, NULL, 0), BAD_ARGUMENT);
    FAILS(motefx_manager_update(manager, 1, NULL, 1), NULL_POINTER);
    FAILS(motefx_playing_teleport(manager, torch, &nowhere), BAD_ARGUMENT);
    const float flat[16] = {1}, still[3] = {0}, too_far[3] = {1e30f};
    FAILS(motefx_playing_set_matrix(manager, torch, flat, false), BAD_ARGUMENT);
    FAILS(motefx_manager_shift_origin(manager, too_far), BAD_ARGUMENT);
    OK(motefx_manager_shift_origin(manager, still));
    FAILS(motefx_playing_set_parameter(manager, torch, "cold", &heat, 1), BAD_ARGUMENT);
    FAILS(motefx_playing_seek(manager, torch, -1), BAD_ARGUMENT);
    FAILS(motefx_playing_stop(NULL, torch), NULL_POINTER);
    FAILS(motefx_draw_fill_manager(draw, NULL, 1, &CAMERA, sizeof CAMERA), NULL_POINTER);

    // Stopped, it reports its particles and then its end. Its handle is then harmless.
    size_t particles = 0, finishes = 0;
    MotefxManagerEvent event;
    OK(motefx_playing_stop(manager, torch));
    for (int frame = 0; frame < 150; frame++) {
        OK(motefx_manager_update(manager, 1.0 / 30, &viewer, 1));
        OK(motefx_manager_info(manager, &info, sizeof info));
        for (size_t index = 0; index < info.event_count; index++) {
            OK(motefx_manager_event(manager, index, &event, sizeof event));
            EXPECT(event.handle == torch && finishes == 0);
            particles += event.kind == MOTEFX_MANAGER_EVENT_KIND_PARTICLE;
            finishes += event.kind == MOTEFX_MANAGER_EVENT_KIND_FINISHED;
        }
    }
    EXPECT(particles >= 100 && finishes == 1 && !info_of(torch).exists);
    FAILS(motefx_manager_event(manager, 0, &event, sizeof event), BAD_ARGUMENT);
    OK(motefx_playing_emit(manager, torch, SPARKS, 1));
    OK(motefx_playing_remove(manager, torch));
    EXPECT(info_of(other).exists);
    OK(motefx_manager_unload(manager, edited));
    EXPECT(!info_of(other).exists);

    motefx_effect_free(effect);
    motefx_effect_free(edited);
    motefx_instance_free(plain);
    motefx_manager_free(manager);
    motefx_draw_free(draw);
    return 0;
}

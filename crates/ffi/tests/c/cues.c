// Cues and levels of detail, from an instance and from a manager.

#include "support.h"

static const char SPELL[] =
    "{ \"version\": 1, \"duration\": 1, \"looping\": false,"
    "  \"cues\": [{ \"time\": 1, \"name\": \"hit\" }, { \"time\": 0.25, \"name\": \"cast\" }],"
    "  \"emitters\": [{ \"type\": \"group\", \"lod\": { \"min_quality\": 0.5, \"max_distance\": 10 }, \"emitters\": ["
    "    { \"emission\": { \"bursts\": [{ \"count\": 7 }] }, \"lifetime\": 0.6 }] }] }";

static size_t live_at(MotefxInstance *instance, float quality, float distance) {
    MotefxInstanceInfo info;
    OK(motefx_instance_set_quality(instance, quality));
    OK(motefx_instance_set_distance(instance, distance));
    OK(motefx_instance_seek(instance, 0.1));
    OK(motefx_instance_info(instance, &info, sizeof info));
    return info.live;
}

int main(void) {
    MotefxEffect *effect = NULL;
    MotefxInstance *instance = NULL;
    MotefxManager *manager = NULL;
    MotefxCue cue;
    const char *name = NULL;
    size_t count = 0;
    OK(motefx_effect_load((const uint8_t *)SPELL, strlen(SPELL), &effect));
    OK(motefx_effect_cue_name_count(effect, &count));
    OK(motefx_effect_cue_name(effect, 1, &name));
    EXPECT(count == 2 && !strcmp(name, "cast"));
    EXPECT(motefx_effect_cue_name(effect, 2, &name) == MOTEFX_STATUS_BAD_ARGUMENT);

    OK(motefx_instance_create(effect, 0, &instance));
    EXPECT(live_at(instance, 0, 0) == 0 && live_at(instance, 1, 20) == 0 && live_at(instance, 1, 5) == 7);
    OK(motefx_instance_advance(instance, 5));
    OK(motefx_instance_cue_count(instance, &count));
    OK(motefx_instance_cue(instance, 0, &cue, sizeof cue));
    EXPECT(count == 2 && cue.handle == 0 && cue.time == 0.25 && cue.index == 1 && !strcmp(cue.name, "cast"));
    EXPECT(motefx_instance_cue(instance, 2, &cue, sizeof cue) == MOTEFX_STATUS_BAD_ARGUMENT);
    EXPECT(motefx_instance_cue_count(NULL, &count) != MOTEFX_STATUS_OK);
    motefx_instance_free(instance);

    MotefxPlay play;
    MotefxManagerInfo info;
    uint64_t handle = 0;
    OK(motefx_manager_create(0, &manager));
    OK(motefx_manager_set_quality(manager, 0));
    OK(motefx_play_default(&play, sizeof play));
    OK(motefx_manager_play(manager, effect, &play, sizeof play, &handle));
    OK(motefx_manager_update(manager, 0.5, NULL, 0));
    OK(motefx_manager_update(manager, 5, NULL, 0));
    // The play is over, and its last cue can still be read.
    OK(motefx_manager_info(manager, &info, sizeof info));
    OK(motefx_manager_cue_count(manager, &count));
    OK(motefx_manager_cue(manager, 0, &cue, sizeof cue));
    EXPECT(info.playing == 0 && count == 1 && cue.handle == handle && cue.time == 1 && !strcmp(cue.name, "hit"));
    EXPECT(motefx_manager_cue(manager, 1, &cue, sizeof cue) == MOTEFX_STATUS_BAD_ARGUMENT);
    motefx_manager_free(manager);
    motefx_effect_free(effect);
    return 0;
}

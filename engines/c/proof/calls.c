// Holds single calls to the header: their answers, their refusals, and their rules on threads.
#include <pthread.h>

#include "check.h"

static int refusals;

#define FAILS(sort, words, call)                                                                                       \
    do {                                                                                                               \
        SeamkitError *error = (call);                                                                                  \
        CHECK(error, "this did not fail: %s", #call);                                                                  \
        CHECK(error->kind == SEAMKIT_ERROR_KIND_##sort && strstr(error->message, words), "%s", error->message);        \
        seamkit_free(error);                                                                                           \
        refusals++;                                                                                                    \
    } while (0)
#define REFUSED(words, call) FAILS(ARGUMENT, words, call)

static const SeamkitChunkPos FIRST = {78125, -1}, OUTSIDE = {INT32_MIN, INT32_MAX};
static const SeamkitDouble3 DOWN = {0, -1, 0}, OVER_BRIDGE = {WEST + 480, 100, 50}, ZERO = {0, 0, 0};
static SeamkitTerrain *terrain;

static SeamkitError *from_text(const char *text, const SeamkitFiles *files, SeamkitTerrain **made) {
    return seamkit_terrain_from_bytes((const uint8_t *)text, strlen(text), "w\xc3\xb6rld.toml", files, made);
}

static void deny(void *asked, const char *name, SeamkitReply *reply) {
    strcpy(asked, name);
    REFUSED("`bytes` is null", seamkit_reply_bytes(reply, NULL, 1));
    OK(seamkit_reply_error(reply, "the pack is locked"));
}

static void loading(const char *folder) {
    SeamkitTerrain *made = terrain;
    SeamkitError *bad = from_text("seed = 1\nblock = [{ kit = 'forrest', at = [0, 0] }]", NULL, &made);
    EXPECT(bad && !made && bad->kind == SEAMKIT_ERROR_KIND_FILE && bad->line == 2 && bad->column == 18);
    EXPECT(strstr(bad->message, "w\xc3\xb6rld.toml:2:18") && strstr(bad->message, "^^^") &&
           strstr(bad->message, "`forest`"));
    seamkit_free(bad);

    const char *named = "kits.zigzag.file = 'packs\\ridges.kit'\nblock = [{ kit = 'zigzag', at = [0, 0] }]";
    char asked[64];
    SeamkitFiles locked = {asked, deny, NULL}, lacking = files_in(folder);
    FAILS(FILE, "the pack is locked", from_text(named, &locked, &made));
    EXPECT(strcmp(asked, "packs/ridges.kit") == 0);
    FAILS(FILE, "no such file", from_text(named, &lacking, &made));
    FAILS(FILE, "no callback", from_text(named, NULL, &made));
    FAILS(FILE, "missing.toml", seamkit_terrain_load("missing.toml", &made));
    FAILS(FILE, "empty.toml", seamkit_terrain_from_bytes(NULL, 0, "empty.toml", NULL, &made));
    REFUSED("UTF-8", seamkit_terrain_load("w\xf6rld.toml", &made));
    REFUSED("`path` is null", seamkit_terrain_load(NULL, &made));
    REFUSED("`terrain` is null", seamkit_terrain_load("world.toml", NULL));
    REFUSED("negative", seamkit_terrain_from_bytes((const uint8_t *)"", (size_t)-1, "world.toml", NULL, &made));
    REFUSED("`reply` is null", seamkit_reply_name(NULL, "name"));

    // As Notepad saves it: UTF-16 with its mark, and CRLF.
    const char *plain = "seed = 9\r\nblock = [{ kit = 'desert', at = [0, 0] }]\r\n";
    uint8_t wide[256] = {0xff, 0xfe};
    for (size_t n = 0; plain[n]; n++) wide[2 + 2 * n] = (uint8_t)plain[n];
    SeamkitTerrain *other;
    OK(from_text(plain, NULL, &made));
    OK(seamkit_terrain_from_bytes(wide, 2 + 2 * strlen(plain), "wide.toml", NULL, &other));
    EXPECT(height_at(made, 20, 30) == height_at(other, 20, 30));
    // A result outlasts its terrain.
    SeamkitChunk *chunk;
    OK(seamkit_terrain_chunk(made, (SeamkitChunkPos){0, 0}, &chunk));
    seamkit_free(made);
    EXPECT(chunk->heights[30 * chunk->side + 20] == height_at(other, 20, 30) && chunk->normals[0].y > 0);
    EXPECT(chunk->places[30 * chunk->side + 20].y == 30 && !chunk->holes && strcmp(chunk->kit, "desert") == 0);
    seamkit_free(chunk);
    seamkit_free(other);
}

static void queries(void) {
    SeamkitProbe probe;
    SeamkitRayHit hit;
    SeamkitDouble3 place;
    double height;
    bool found;
    OK(seamkit_terrain_probe(terrain, WEST + 40, -30, &probe, &found));
    EXPECT(found && strcmp(probe.material, "flagstones") == 0 && probe.surface == SEAMKIT_SURFACE_ROCK);
    EXPECT(strcmp(probe.kit, "grassland") == 0 && !probe.has_water && !probe.has_deck && probe.normal.y > 0.7f);
    OK(seamkit_terrain_cast_ray(terrain, OVER_BRIDGE, DOWN, INFINITY, &hit, &found));
    EXPECT(found && hit.is_bridge && hit.ground.has_water && hit.ground.water_level < hit.point.y);
    OK(seamkit_terrain_height(terrain, WEST + 128, -20, &height, &found));
    EXPECT(!found);
    OK(seamkit_terrain_height(terrain, 1e300, 0, &height, &found));
    EXPECT(!found);
    OK(seamkit_terrain_spawn_point(terrain, WEST + 128, -20, 1, 0.2f, 256, &place, &found));
    EXPECT(found && place.y == height_at(terrain, place.x, place.z));

    REFUSED("finite", seamkit_terrain_height(terrain, NAN, 0, &height, &found));
    EXPECT(!found);
    REFUSED("`height` is null", seamkit_terrain_height(terrain, 0, 0, NULL, &found));
    REFUSED("`found` is null", seamkit_terrain_probe(terrain, 0, 0, &probe, NULL));
    REFUSED("`terrain` is null", seamkit_terrain_probe(NULL, 0, 0, &probe, &found));
    REFUSED("length of 0", seamkit_terrain_cast_ray(terrain, OVER_BRIDGE, ZERO, 1, &hit, &found));
    REFUSED("`reach` is -1", seamkit_terrain_cast_ray(terrain, OVER_BRIDGE, DOWN, -1, &hit, &found));
    REFUSED("`radius` is 33", seamkit_terrain_spawn_point(terrain, 0, 0, 33, 1, 1, &place, &found));
    REFUSED("`slope` is NaN", seamkit_terrain_spawn_point(terrain, 0, 0, 1, NAN, 1, &place, &found));
}

static void lists(void) {
    SeamkitPlaces *places;
    SeamkitSummary *summary;
    OK(seamkit_terrain_places(terrain, &places));
    EXPECT(places->site_count == 2 && strcmp(places->sites[1].name, "east") == 0 &&
           places->sites[1].at.x == WEST + 560);
    const SeamkitRoad *road = places->roads;
    EXPECT(places->road_count == 1 && road->points[road->point_count - 1].x == WEST + 560 && road->width == 6);
    EXPECT(road->crossing_count == 1 && road->crossings->is_bridge &&
           fabs(road->crossings->points->x - WEST - 466) < 4);
    OK(seamkit_terrain_summary(terrain, &summary));
    EXPECT(summary->file_count == 3 && strcmp(summary->files[1], "assets/ridges.kit") == 0);
    EXPECT(summary->first_chunk.x == 78125 && summary->last_chunk.z == 1);
    seamkit_free(places);
    seamkit_free(summary);
    REFUSED("`places` is null", seamkit_terrain_places(terrain, NULL));
    REFUSED("`terrain` is null", seamkit_terrain_summary(NULL, &summary));
}

static void chunks(void) {
    SeamkitChunk *chunk;
    SeamkitMeshes *full, *coarse, *flat;
    SeamkitColliders *solid;
    uint64_t revision;
    OK(seamkit_terrain_meshes(terrain, FIRST, 0, false, &full));
    OK(seamkit_terrain_meshes(terrain, FIRST, 2, false, &coarse));
    OK(seamkit_terrain_meshes(terrain, FIRST, 0, true, &flat));
    EXPECT(coarse->ground.index_count < full->ground.index_count &&
           flat->ground.vertex_count == full->ground.index_count);
    OK(seamkit_terrain_colliders(terrain, FIRST, &solid));
    OK(seamkit_terrain_chunk(terrain, FIRST, &chunk));
    EXPECT(solid->grid_side == 65 && solid->ground.positions[66].y == (float)chunk->heights[66]);
    int menhirs = 0;
    for (const SeamkitScatter *it = chunk->scatter; it < chunk->scatter + chunk->scatter_count; it++) {
        for (size_t n = 0; n < solid->obstacle_count && strcmp(it->layer, "menhirs") == 0; n++) {
            const SeamkitObstacle *stone = &solid->obstacles[n];
            if (stone->id != it->instances->id) continue;
            EXPECT(stone->is_cylinder && fabsf(stone->size.x - 1.6f * it->instances->scale) < 1e-5f && ++menhirs);
        }
    }
    EXPECT(menhirs == 1);
    const void *all[] = {chunk, full, coarse, flat, solid, NULL};
    for (size_t n = 0; n < sizeof all / sizeof *all; n++) seamkit_free(all[n]);
    OK(seamkit_terrain_chunk(terrain, (SeamkitChunkPos){78126, -1}, &chunk));
    EXPECT(chunk->holes[44 * 64 + 63] && !chunk->holes[63 * 64 + 44]);
    seamkit_free(chunk);

    FAILS(OUTSIDE, "-2147483648", seamkit_terrain_chunk(terrain, OUTSIDE, &chunk));
    FAILS(OUTSIDE, "-2147483648", seamkit_terrain_colliders(terrain, OUTSIDE, &solid));
    FAILS(OUTSIDE, "-2147483648", seamkit_terrain_revision(terrain, OUTSIDE, &revision));
    REFUSED("`lod` is 3", seamkit_terrain_meshes(terrain, FIRST, 3, false, &full));
    EXPECT(!chunk && !solid && !full);
}

static void edits(const char *folder) {
    SeamkitFiles files = files_in(folder);
    SeamkitEdited *stamp;
    uint64_t revision;
    double before = height_at(terrain, WEST + 30, -90);
    const char *text = "kind = 'stamp'\nat = [5000030, -90]\nsize = 20\nheight = 9\nfile = 'hill.r16'\npixels = [6, 4]";
    OK(seamkit_terrain_add_edit(terrain, text, &files, &stamp));
    OK(seamkit_terrain_revision(terrain, stamp->chunks[0], &revision));
    EXPECT(revision == 1 && height_at(terrain, WEST + 30, -90) > before);
    OK(seamkit_terrain_remove_edit(terrain, stamp->id, NULL));
    EXPECT(height_at(terrain, WEST + 30, -90) == before);
    REFUSED("no such edit", seamkit_terrain_remove_edit(terrain, stamp->id, NULL));
    seamkit_free(stamp);
    FAILS(FILE, "edit:1:8", seamkit_terrain_add_edit(terrain, "kind = 'dig'", NULL, &stamp));
    FAILS(EDIT, "radius", seamkit_terrain_raise(terrain, WEST, 0, NAN, 1, &stamp));
    FAILS(EDIT, "at", seamkit_terrain_raise(terrain, 1e300, 0, 1, 1, &stamp));
    REFUSED("finite", seamkit_terrain_raise(terrain, INFINITY, 0, 1, 1, &stamp));
    REFUSED("`toml` is null", seamkit_terrain_add_edit(terrain, NULL, NULL, NULL));
}

static void streams(void) {
    SeamkitSceneSettings settings;
    SeamkitScene *scene;
    SeamkitColliderStream *stream;
    SeamkitSceneEvent *event;
    REFUSED("`view_distance` is -1", seamkit_scene_settings(-1, &settings));
    OK(seamkit_scene_settings(0, &settings));
    OK(seamkit_scene_new(terrain, &settings, &scene));
    OK(seamkit_scene_next_event(scene, true, &event));
    EXPECT(!event);
    settings.workers = 0;
    REFUSED("`workers` is 0", seamkit_scene_reset(scene, terrain, &settings));
    settings.own_layer_count = 1;
    REFUSED("`own_layers` is null", seamkit_scene_reset(scene, terrain, &settings));
    REFUSED("`settings` is null", seamkit_scene_reset(scene, terrain, NULL));
    REFUSED("finite", seamkit_scene_update(scene, (SeamkitDouble3){0, NAN, 0}));
    REFUSED("`scene` is null", seamkit_scene_next_event(NULL, false, &event));
    seamkit_free(scene);
    OK(seamkit_collider_stream_new(terrain, &stream));
    SeamkitBody lost[] = {{{NAN, 0, 0}, 16}, {{1e300, 0, -1e300}, 1024}}, small = {OVER_BRIDGE, 1};
    OK(seamkit_collider_stream_update(stream, lost, 2, true));
    OK(seamkit_collider_stream_update(stream, NULL, 0, true));
    REFUSED("`bodies` is null", seamkit_collider_stream_update(stream, NULL, 1, true));
    REFUSED("`radius` is 1", seamkit_collider_stream_update(stream, &small, 1, true));
    REFUSED("`terrain` is null", seamkit_collider_stream_reset(stream, NULL));
    seamkit_free(stream);
}

// Two mountains are within the height limit only while the pit under them stays, so without it their chunk is at fault.
static void faults(void) {
    SeamkitTerrain *broken;
    SeamkitEdited *pit;
    OK(from_text("block = [{ kit = 'desert', at = [0, 0] }]", NULL, &broken));
    OK(seamkit_terrain_raise(broken, 32, 32, 8, -9000, &pit));
    for (int n = 0; n < 2; n++) OK(seamkit_terrain_raise(broken, 32, 32, 8, 9000, NULL));
    OK(seamkit_terrain_remove_edit(broken, pit->id, NULL));
    REFUSED("no such edit", seamkit_terrain_remove_edit(terrain, pit->id + 1, NULL));
    double height;
    bool found;
    FAILS(FAULT, "16000", seamkit_terrain_height(broken, 32, 32, &height, &found));

    SeamkitColliderStream *stream;
    SeamkitColliderEvent *event;
    SeamkitBody body = {{32, 0, 32}, 16};
    OK(seamkit_collider_stream_new(broken, &stream));
    OK(seamkit_collider_stream_update(stream, &body, 1, false));
    OK(seamkit_collider_stream_next_event(stream, &event));
    EXPECT(event->kind == SEAMKIT_COLLIDER_EVENT_KIND_ERROR && !event->colliders);
    EXPECT(event->error->kind == SEAMKIT_ERROR_KIND_FAULT && strstr(event->error->message, "chunk [0, 0]"));
    const void *all[] = {broken, pit, stream, event};
    for (size_t n = 0; n < sizeof all / sizeof *all; n++) seamkit_free(all[n]);
}

static void *dig_and_ask(void *place) {
    double x = *(const double *)place, before = height_at(terrain, x, 100);
    for (int n = 0; n < 10; n++) {
        SeamkitEdited *pit;
        OK(seamkit_terrain_raise(terrain, x, 100, 4, -2, &pit));
        EXPECT(height_at(terrain, x, 100) == before - 2);
        OK(seamkit_terrain_remove_edit(terrain, pit->id, NULL));
        EXPECT(height_at(terrain, x, 100) == before);
        seamkit_free(pit);
    }
    return NULL;
}

// Four threads edit and query one chunk of the kit file's at once.
static void threads(void) {
    double places[] = {WEST + 712, WEST + 726, WEST + 740, WEST + 754};
    pthread_t all[4];
    for (int n = 0; n < 4; n++) EXPECT(pthread_create(&all[n], NULL, dig_and_ask, &places[n]) == 0);
    for (int n = 0; n < 4; n++) pthread_join(all[n], NULL);
}

int main(int count, char **arguments) {
    CHECK(count == 4, "give the folders of the proof's world and of the pinned worlds, and the release");
    EXPECT(seamkit_abi_version() == SEAMKIT_ABI_VERSION && strcmp(seamkit_version(), arguments[3]) == 0);
    FAILS(PANIC, "seamkit_provoke_panic was called", seamkit_provoke_panic());
    terrain = load_through_callbacks(arguments[1], "world.toml");
    loading(arguments[1]);
    queries();
    lists();
    chunks();
    edits(arguments[2]);
    streams();
    faults();
    threads();
    seamkit_free(terrain);
    printf("C: the calls answer as the header says; a panic and %d bad calls came back as errors\n", refusals - 1);
    return 0;
}

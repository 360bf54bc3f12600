// Holds a scene to showing every kind of piece, and to reloading without a gap:  scene FOLDER [FLAW]
#include "host.h"

static const SeamkitDouble3 EYE = {WEST + 420, 44, 40};
static const SeamkitChunkPos UNDER_EYE = {78131, 0};

static void expect_every_kind_of_piece(const Host *host) {
    int chunks = 0, tiles = 0, waters = 0, bridges = 0, layers = 0, palettes = 0, props[3] = {0};
    for (size_t n = 0; n < host->piece_count; n++) {
        const SeamkitSceneEvent *event = host->pieces[n].event;
        EXPECT(host->pieces[n].is_shown);
        palettes += event->palette != NULL;
        if (event->ground) {
            *(event->ground->is_far ? &tiles : &chunks) += 1;
            waters += event->ground->water_image.bytes != NULL;
            bridges += event->ground->bridges.index_count > 0;
        }
        if (event->props) {
            props[event->props->kind]++;
            EXPECT(event->props->kind != SEAMKIT_PROPS_KIND_SCATTER || strcmp(event->props->layer, "menhirs") != 0);
        }
        if (event->layer) EXPECT(strcmp(event->layer->layer, "menhirs") == 0 && ++layers);
    }
    printf("the scene shows %d chunks, %d far tiles, %d with water, %d with a bridge, %d own layers, and %d, %d and %d "
           "batches of scatter, far trees and cover\n",
           chunks, tiles, waters, bridges, layers, props[0], props[1], props[2]);
    EXPECT(palettes == 1 && chunks && tiles && waters && bridges && layers && props[0] && props[1] && props[2]);
    for (int n = -14; n <= 14; n++) EXPECT(host_ground(host, (SeamkitChunkPos){UNDER_EYE.x + n, n / 3}));
}

static uint64_t palette_of(const Host *host) {
    size_t n = 0;
    while (!host->pieces[n].event->palette) n++;
    return host->pieces[n].event->id;
}

static void expect_a_table_that_follows_the_origin(const Host *host) {
    SeamkitMaterialTable *one, *other;
    OK(seamkit_scene_material_table(host->scene, palette_of(host), UNDER_EYE, &one));
    OK(seamkit_scene_material_table(host->scene, palette_of(host), (SeamkitChunkPos){0, 0}, &other));
    size_t row = 0;
    while (row < one->row_count && strcmp(one->names[row], "flagstones") != 0) row++;
    EXPECT(row < one->row_count && one->texels[4 * row + 1].y == 1);
    EXPECT(one->texels[4 * row + 1].z != 0 && other->texels[4 * row + 1].z == 0);
    seamkit_free(one);
    seamkit_free(other);
}

static void reload(Host *host, const SeamkitSceneSettings *settings) {
    const char *text =
        "elevation.heights = [[90, 90], [90, 90]]\nblock = [{ kit = 'desert', at = [78130, -1], size = 3 }]";
    SeamkitTerrain *next;
    OK(seamkit_terrain_from_bytes((const uint8_t *)text, strlen(text), "saved.toml", NULL, &next));
    uint64_t old_palette = palette_of(host);
    EXPECT(host_ground(host, UNDER_EYE)->highest < 70 && host_solid(host, UNDER_EYE)->ground.positions[0].y < 70);
    OK(seamkit_scene_reset(host->scene, next, settings));
    OK(seamkit_collider_stream_reset(host->stream, next));
    seamkit_free(next);
    int events = 0;
    for (; host_take(host, true); events++) CHECK(host_ground(host, UNDER_EYE), "a gap showed during the reload");
    host_frame(host, EYE, true);
    EXPECT(host_ground(host, UNDER_EYE)->lowest > 70 && host_solid(host, UNDER_EYE)->ground.positions[0].y > 70);

    SeamkitMaterialTable *table;
    SeamkitError *error = seamkit_scene_material_table(host->scene, old_palette, UNDER_EYE, &table);
    EXPECT(error && !table && palette_of(host) != old_palette);
    seamkit_free(error);
    // The new world lacks the own layer.
    EXPECT(strstr(host->log, "no scatter layer `menhirs`"));
    printf("a reload took %d events, and the ground under the eye showed after each\n", events);
}

int main(int count, char **arguments) {
    CHECK(count >= 2, "give the folder of the proof's world");
    if (count > 2) flaw = arguments[2];
    SeamkitTerrain *terrain = load_through_callbacks(arguments[1], "world.toml");
    const char *own[] = {"menhirs"};
    SeamkitSceneSettings settings;
    OK(seamkit_scene_settings(1200, &settings));
    settings.texture_size = 64;
    settings.own_layer_count = 1;
    settings.own_layers = own;
    Host *host = host_new(terrain, &settings);
    // Handles may go in any order.
    seamkit_free(terrain);

    bool is_settled;
    OK(seamkit_scene_is_settled(host->scene, &is_settled));
    EXPECT(!is_settled);
    host_frame(host, EYE, true);
    OK(seamkit_scene_is_settled(host->scene, &is_settled));
    EXPECT(is_settled);
    CHECK(!host->log[0], "%s", host->log);
    expect_every_kind_of_piece(host);
    expect_a_table_that_follows_the_origin(host);
    settings.view_distance = 0;
    reload(host, &settings);

    // It is freed with events still on their way.
    OK(seamkit_scene_update(host->scene, (SeamkitDouble3){EYE.x + 60, 95, EYE.z}));
    host_take(host, true);
    host_free(host);
    return 0;
}

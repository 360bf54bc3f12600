// Walks a character over the world in engines/proof, on nothing but the streamed colliders:  walk FOLDER [FLAW]
#include "host.h"

// AddressSanitizer's count of all the heap that is in use, the library's too.
size_t __sanitizer_get_current_allocated_bytes(void);

#define STRIDE 0.5f
#define STEP_HEIGHT 0.6f
#define MILLIMETRE 0.001

static const SeamkitDouble3 DOWN = {0, -1, 0};
static SeamkitTerrain *terrain;
static Host *host;
static double worst;
static int rays;

static void agree(double engine, double query, const char *what, SeamkitDouble3 at) {
    CHECK(fabs(engine - query) <= MILLIMETRE, "%s at x = %.2f: the colliders give %f, and the query %f", what,
          at.x - WEST, engine, query);
    worst = fmax(worst, fabs(engine - query));
    rays++;
}

static void compare_slanted_ray(SeamkitFloat3 foot, int n) {
    SeamkitFloat3 eye = {foot.x, foot.y + 3, foot.z};
    SeamkitDouble3 direction = {0.6 * cos(n), -0.8, 0.6 * sin(n)}, from = seamkit_origin_to_world(host->origin, eye);
    SeamkitRayHit hit;
    bool found;
    OK(seamkit_terrain_cast_ray(terrain, from, direction, 30, &hit, &found));
    EXPECT(found);
    agree(host_cast(host, eye, direction), hit.distance, "a slanted ray", from);
}

static void walk(double from_x, double to_x) {
    SeamkitDouble3 at = {WEST + from_x, height_at(terrain, WEST + from_x, 50.1), 50.1};
    host->origin = seamkit_origin_near(at);
    SeamkitFloat3 foot = seamkit_origin_to_local(host->origin, at);
    int seams = 0, on_bridge = 0, shifts = 0, strides = (int)(fabs(to_x - from_x) / STRIDE);
    const char *kit = NULL;
    for (int n = 0; n < strides; n++) {
        SeamkitChunkPos next = seamkit_origin_following(host->origin, foot, 200);
        SeamkitFloat3 shift = seamkit_origin_place(next, host->origin);
        shifts += shift.x != 0;
        host->origin = next;
        foot = (SeamkitFloat3){foot.x + shift.x + (to_x > from_x ? STRIDE : -STRIDE), foot.y, foot.z + shift.z};
        at = seamkit_origin_to_world(host->origin, foot);
        host_frame(host, at, false);
        SeamkitFloat3 knee = {foot.x, foot.y + STEP_HEIGHT, foot.z};
        double drop = host_cast(host, knee, DOWN);
        CHECK(drop <= 2 * STEP_HEIGHT, "the character fell at x = %.2f", at.x - WEST);
        foot.y = (float)(knee.y - drop);

        SeamkitProbe probe;
        bool found;
        OK(seamkit_terrain_probe(terrain, at.x, at.z, &probe, &found));
        EXPECT(found);
        CHECK(!probe.has_water || foot.y > probe.water_level, "the character fell into the river at x = %.2f",
              at.x - WEST);
        double top = probe.has_deck ? fmax(probe.deck_height, probe.height) : probe.height;
        agree(foot.y, top, probe.has_deck ? "the deck" : "the ground", at);
        if (n % 8 == 0) compare_slanted_ray(foot, n);
        // The walk is far quicker than a real one, so the scene is given time to catch up.
        if (n % 256 == 255) host_frame(host, at, true);
        seams += kit && strcmp(kit, probe.kit) != 0;
        on_bridge += probe.has_deck;
        kit = probe.kit;
    }
    EXPECT(fabs(at.x - WEST - to_x) < 1 && seams == 7 && (float)on_bridge * STRIDE > 20 && shifts >= 4);
    printf("walked %.0f m over %d seams and %.0f m of bridge, and moved the origin %d times", (float)strides * STRIDE,
           seams, (float)on_bridge * STRIDE, shifts);
}

// Stands at a place until all is there, and gives the chunk.
static SeamkitChunkPos stand(double x, double z) {
    SeamkitDouble3 at = {WEST + x, height_at(terrain, WEST + x, z), z};
    host->origin = seamkit_origin_near(at);
    host_frame(host, at, true);
    return (SeamkitChunkPos){(int32_t)floor(at.x / SEAMKIT_CHUNK_SIZE), (int32_t)floor(z / SEAMKIT_CHUNK_SIZE)};
}

// The height of the drawn vertex at a chunk's own x and z, once the collider is seen to have the very same triangles.
static float drawn_and_solid(SeamkitChunkPos pos, float x, float z) {
    const SeamkitMesh *mesh = &host_ground(host, pos)->mesh;
    const SeamkitTrimesh *solid = &host_solid(host, pos)->ground;
    bool is_same = mesh->vertex_count == solid->vertex_count && mesh->index_count == solid->index_count &&
                   memcmp(mesh->positions, solid->positions, mesh->vertex_count * sizeof *mesh->positions) == 0 &&
                   memcmp(mesh->indices, solid->indices, mesh->index_count * sizeof *mesh->indices) == 0;
    CHECK(is_same, "the collider of chunk %d, %d is not what is drawn", pos.x, pos.z);
    size_t n = 0;
    while (n < mesh->vertex_count && (mesh->positions[n].x != x || mesh->positions[n].z != z)) n++;
    EXPECT(n < mesh->vertex_count);
    return mesh->positions[n].y;
}

static void dig_on_a_seam(void) {
    SeamkitChunkPos east = stand(256, 32), west = {east.x - 1, east.z};
    float before = drawn_and_solid(east, 0, 32);
    SeamkitEdited *crater;
    OK(seamkit_terrain_raise(terrain, WEST + 256, 32, 10, -4, &crater));
    EXPECT(crater->chunk_count == 2 && crater->chunks[0].x == west.x && crater->chunks[1].x == east.x);
    stand(256, 32);
    float after = drawn_and_solid(east, 0, 32);
    EXPECT(after == before - 4 && drawn_and_solid(west, 64, 32) == after);
    OK(seamkit_terrain_remove_edit(terrain, crater->id, NULL));
    seamkit_free(crater);
    stand(256, 32);
    EXPECT(drawn_and_solid(east, 0, 32) == before && drawn_and_solid(west, 64, 32) == before);
    printf("a crater on a seam lowered both meshes and both colliders by %g m, until it was removed\n", before - after);
}

static void look_into_the_hole(void) {
    SeamkitChunkPos pos = stand(134, -20);
    SeamkitFloat3 above = seamkit_origin_to_local(host->origin, (SeamkitDouble3){WEST + 128, 200, -20});
    EXPECT(isinf(host_cast(host, above, DOWN)));
    above.x += 6;
    EXPECT(isfinite(host_cast(host, above, DOWN)));
    drawn_and_solid(pos, 32, 32);
    EXPECT(host_solid(host, pos)->grid_side == 0 && host_solid(host, pos)->obstacle_count > 0);
}

// The heap, once the same view is there and the cache is empty.
static double megabytes_at_the_start(void) {
    stand(1100, 50);
    stand(10, 50);
    OK(seamkit_terrain_set_cache_limit(terrain, 0));
    double megabytes = (double)__sanitizer_get_current_allocated_bytes() / 1e6;
    OK(seamkit_terrain_set_cache_limit(terrain, 8 << 20));
    return megabytes;
}

// Each of the three threads that build chunks keeps up to 96 spare buffers of 70 kB, and fills them over the first
// walks.
static void walk_until_memory_is_flat(void) {
    enum { MOST_WALKS = 16, FLAT_WALKS = 3 };
    double heap[MOST_WALKS];
    for (int n = 0; n < MOST_WALKS; n++) {
        walk(n % 2 ? 1139.9 : 10.2, n % 2 ? 10 : 1140);
        heap[n] = megabytes_at_the_start();
        printf("; the heap has %.2f MB\n", heap[n]);
        CHECK(heap[n] < heap[0] + 3 * 96 * 0.07, "memory grows");
        if (n >= FLAT_WALKS && heap[n] < heap[n - FLAT_WALKS] + 1) return;
    }
    CHECK(false, "memory grows");
}

int main(int count, char **arguments) {
    CHECK(count >= 2, "give the folder of the proof's world");
    if (count > 2) flaw = arguments[2];
    terrain = load_through_callbacks(arguments[1], "world.toml");
    SeamkitSceneSettings settings;
    OK(seamkit_scene_settings(0, &settings));
    settings.chunk_distance = 150;
    settings.cover_distance = 30;
    settings.texture_size = 16;
    host = host_new(terrain, &settings);

    dig_on_a_seam();
    look_into_the_hole();
    walk_until_memory_is_flat();
    printf("%d rays agree with the queries to %.4f mm\n", rays, 1000 * worst);
    CHECK(!host->log[0], "%s", host->log);
    seamkit_free(terrain);
    host_free(host);
    return 0;
}

// Prints the main thread's share of each frame in a flight at 30 m/s and 60 frames a second:  bench WORLD [SECONDS]
#include <time.h>

#include "pieces.h"

#define RATE 60
#define SPEED 30.0
// The milliseconds after which a frame takes no more of the scene's events.
#define BUDGET 1.0

static double milliseconds(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
}

static int by_value(const void *one, const void *other) {
    double difference = *(const double *)one - *(const double *)other;
    return (difference > 0) - (difference < 0);
}

static void report(const char *what, double *times, int count) {
    qsort(times, (size_t)count, sizeof *times, by_value);
    printf("%-34s median %6.3f ms, 99th percentile %6.3f ms, worst %7.3f ms\n", what, times[count / 2],
           times[count * 99 / 100], times[count - 1]);
}

static void stream_frame(SeamkitScene *scene, SeamkitColliderStream *stream, SeamkitDouble3 at, bool wait) {
    double start = milliseconds(CLOCK_MONOTONIC);
    SeamkitBody body = {at, 48};
    OK(seamkit_collider_stream_update(stream, &body, 1, wait));
    for (SeamkitColliderEvent *event;; seamkit_free(event)) {
        OK(seamkit_collider_stream_next_event(stream, &event));
        if (!event) break;
        if (event->colliders) upload_colliders(event->colliders);
    }
    OK(seamkit_scene_update(scene, at));
    for (SeamkitSceneEvent *event; wait || milliseconds(CLOCK_MONOTONIC) - start < BUDGET; seamkit_free(event)) {
        OK(seamkit_scene_next_event(scene, wait, &event));
        if (!event) break;
        CHECK(!event->error, "%s", event->error->message);
        upload_piece(event);
    }
}

static bool is_near(SeamkitChunkPos pos, SeamkitDouble3 at, double metres) {
    double x = fabs((pos.x + 0.5) * SEAMKIT_CHUNK_SIZE - at.x), z = fabs((pos.z + 0.5) * SEAMKIT_CHUNK_SIZE - at.z);
    return hypot(fmax(x - SEAMKIT_CHUNK_SIZE / 2, 0), fmax(z - SEAMKIT_CHUNK_SIZE / 2, 0)) <= metres;
}

// The peer builds and meshes, on the main thread, just the chunks that come within range. It has no far view or cover.
static void peer_frame(const SeamkitTerrain *terrain, SeamkitDouble3 from, SeamkitDouble3 to, double metres) {
    SeamkitChunkPos middle = seamkit_origin_near(to);
    int rings = (int)(metres / SEAMKIT_CHUNK_SIZE) + 2, side = 2 * rings + 1;
    for (int n = 0; n < side * side; n++) {
        SeamkitChunkPos pos = {middle.x + n % side - rings, middle.z + n / side - rings};
        if (!is_near(pos, to, metres) || is_near(pos, from, metres)) continue;
        SeamkitMeshes *meshes;
        OK(seamkit_terrain_meshes(terrain, pos, 0, false, &meshes));
        seamkit_free(meshes);
    }
}

int main(int count, char **arguments) {
    CHECK(count >= 2, "give an endless world");
    int frames = RATE * (count > 2 ? atoi(arguments[2]) : 30);
    CHECK(frames > 0, "give a whole number of seconds");
    double *wall = calloc((size_t)frames, sizeof *wall), *cpu = calloc((size_t)frames, sizeof *cpu);
    SeamkitDouble3 *path = calloc((size_t)frames + 1, sizeof *path);
    SeamkitTerrain *terrain;
    OK(seamkit_terrain_load(arguments[1], &terrain));
    for (int n = 0; n <= frames; n++) {
        double x = 14 + SPEED * n / RATE;
        path[n] = (SeamkitDouble3){x, height_at(terrain, x, -56) + 2, -56};
    }
    // Finding the path has filled this terrain's cache, so each run gets a fresh one.
    seamkit_free(terrain);
    OK(seamkit_terrain_load(arguments[1], &terrain));

    SeamkitSceneSettings settings;
    SeamkitScene *scene;
    SeamkitColliderStream *stream;
    OK(seamkit_scene_settings(10000, &settings));
    OK(seamkit_scene_new(terrain, &settings, &scene));
    OK(seamkit_collider_stream_new(terrain, &stream));
    stream_frame(scene, stream, path[0], true);
    size_t at_first = uploaded_bytes;
    double start = milliseconds(CLOCK_MONOTONIC);
    for (int n = 0; n < frames; n++) {
        double spare = start + 1e3 * n / RATE - milliseconds(CLOCK_MONOTONIC);
        if (spare > 0) nanosleep(&(struct timespec){0, (long)(1e6 * spare)}, NULL);
        double by_wall = milliseconds(CLOCK_MONOTONIC), by_cpu = milliseconds(CLOCK_THREAD_CPUTIME_ID);
        stream_frame(scene, stream, path[n + 1], false);
        cpu[n] = milliseconds(CLOCK_THREAD_CPUTIME_ID) - by_cpu;
        wall[n] = milliseconds(CLOCK_MONOTONIC) - by_wall;
    }
    double end = milliseconds(CLOCK_MONOTONIC), megabytes = (double)(uploaded_bytes - at_first) / 1e6;
    stream_frame(scene, stream, path[frames], true);
    printf("%d frames with a view of 10 km (workers: %u): %.0f MB were copied, and the scene settled %.0f ms later\n",
           frames, settings.workers, megabytes, milliseconds(CLOCK_MONOTONIC) - end);
    report("streamed, by the wall clock:", wall, frames);
    report("streamed, by thread CPU time:", cpu, frames);
    seamkit_free(scene);
    seamkit_free(stream);
    seamkit_free(terrain);

    OK(seamkit_terrain_load(arguments[1], &terrain));
    peer_frame(terrain, (SeamkitDouble3){1e6, 0, 0}, path[0], settings.chunk_distance);
    for (int n = 0; n < frames; n++) {
        double by_cpu = milliseconds(CLOCK_THREAD_CPUTIME_ID);
        peer_frame(terrain, path[n], path[n + 1], settings.chunk_distance);
        cpu[n] = milliseconds(CLOCK_THREAD_CPUTIME_ID) - by_cpu;
    }
    report("chunks built in the frame, by CPU:", cpu, frames);
    seamkit_free(terrain);
    free(path);
    free(wall);
    free(cpu);
    return 0;
}

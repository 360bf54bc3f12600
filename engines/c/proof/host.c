#include "host.h"

#include "pieces.h"

const char *flaw = "";

static bool has_flaw(const char *name) {
    return strcmp(flaw, name) == 0;
}

static bool is_same(SeamkitChunkPos one, SeamkitChunkPos other) {
    return one.x == other.x && one.z == other.z;
}

Host *host_new(const SeamkitTerrain *terrain, const SeamkitSceneSettings *settings) {
    Host *host = calloc(1, sizeof *host);
    OK(seamkit_scene_new(terrain, settings, &host->scene));
    OK(seamkit_collider_stream_new(terrain, &host->stream));
    return host;
}

void host_free(Host *host) {
    seamkit_free(host->scene);
    seamkit_free(host->stream);
    for (size_t n = 0; n < host->piece_count; n++) seamkit_free(host->pieces[n].event);
    for (size_t n = has_flaw("lost"); n < host->solid_count; n++) seamkit_free(host->solids[n]);
    free(host);
}

static Piece *find(Host *host, uint64_t id) {
    size_t n = 0;
    while (n < host->piece_count && host->pieces[n].event->id != id) n++;
    CHECK(n < host->piece_count, "a swap names piece %llu, which is not there", (unsigned long long)id);
    return &host->pieces[n];
}

static void swap(Host *host, const SeamkitSceneEvent *event) {
    for (size_t n = 0; n < event->shown_count; n++) {
        Piece *piece = find(host, event->shown[n]);
        EXPECT(!piece->is_shown);
        piece->is_shown = true;
    }
    for (size_t n = 0; n < event->removed_count; n++) {
        Piece *piece = find(host, event->removed[n]);
        if (!has_flaw("hoard")) seamkit_free(piece->event);
        *piece = host->pieces[--host->piece_count];
    }
}

bool host_take(Host *host, bool wait) {
    SeamkitSceneEvent *event;
    OK(seamkit_scene_next_event(host->scene, wait, &event));
    if (!event) return false;
    if (event->kind == SEAMKIT_SCENE_EVENT_KIND_SWAP) {
        swap(host, event);
        seamkit_free(event);
    } else if (event->kind == SEAMKIT_SCENE_EVENT_KIND_ERROR) {
        strncat(host->log, event->error->message, sizeof host->log - strlen(host->log) - 1);
        seamkit_free(event);
    } else {
        EXPECT(host->piece_count < MOST_PIECES);
        upload_piece(event);
        check_piece(event);
        host->pieces[host->piece_count++] = (Piece){event, false};
    }
    return true;
}

static void apply(Host *host, SeamkitColliderEvent *event) {
    CHECK(event->kind != SEAMKIT_COLLIDER_EVENT_KIND_ERROR, "%s", event->error->message);
    size_t n = 0;
    while (n < host->solid_count && !is_same(host->solids[n]->pos, event->pos)) n++;
    bool is_load = event->kind == SEAMKIT_COLLIDER_EVENT_KIND_LOAD, is_there = n < host->solid_count;
    EXPECT(is_load || is_there);
    if (is_load && is_there && has_flaw("stale")) {
        seamkit_free(event);
        return;
    }
    if (is_there) {
        seamkit_free(host->solids[n]);
        host->solids[n] = host->solids[--host->solid_count];
    }
    if (is_load) {
        EXPECT(host->solid_count < MOST_SOLIDS && is_same(event->colliders->pos, event->pos));
        upload_colliders(event->colliders);
        host->solids[host->solid_count++] = event;
    } else {
        seamkit_free(event);
    }
}

void host_frame(Host *host, SeamkitDouble3 player, bool wait) {
    SeamkitBody body = {player, 48};
    SeamkitColliderEvent *event;
    OK(seamkit_collider_stream_update(host->stream, &body, 1, wait));
    for (;;) {
        OK(seamkit_collider_stream_next_event(host->stream, &event));
        if (!event) break;
        apply(host, event);
    }
    OK(seamkit_scene_update(host->scene, (SeamkitDouble3){player.x, player.y + 1.7, player.z}));
    while (host_take(host, wait)) continue;
}

const SeamkitGround *host_ground(const Host *host, SeamkitChunkPos pos) {
    const SeamkitGround *found = NULL;
    for (size_t n = 0; n < host->piece_count; n++) {
        const SeamkitSceneEvent *event = host->pieces[n].event;
        if (!host->pieces[n].is_shown || !event->ground) continue;
        int x = pos.x - event->corner.x, z = pos.z - event->corner.z;
        int chunks = (int)event->ground->size / SEAMKIT_CHUNK_SIZE;
        if (x < 0 || z < 0 || x >= chunks || z >= chunks) continue;
        CHECK(!found, "two pieces of ground show at chunk %d, %d", pos.x, pos.z);
        found = event->ground;
    }
    return found;
}

const SeamkitColliders *host_solid(const Host *host, SeamkitChunkPos pos) {
    for (size_t n = 0; n < host->solid_count; n++) {
        if (is_same(host->solids[n]->pos, pos)) return host->solids[n]->colliders;
    }
    return NULL;
}

typedef SeamkitDouble3 Vector;

static Vector between(SeamkitFloat3 from, SeamkitFloat3 to) {
    return (Vector){(double)to.x - from.x, (double)to.y - from.y, (double)to.z - from.z};
}

// The signed volume that three vectors span.
static double volume(Vector a, Vector b, Vector c) {
    return a.x * (b.y * c.z - b.z * c.y) + a.y * (b.z * c.x - b.x * c.z) + a.z * (b.x * c.y - b.y * c.x);
}

// A ray meets the front of a triangle if it passes each edge on the same side.
static double cast_at(const SeamkitTrimesh *mesh, SeamkitFloat3 from, Vector direction) {
    double nearest = INFINITY;
    for (size_t n = 0; n < mesh->index_count; n += 3) {
        const SeamkitFloat3 *all = mesh->positions;
        const uint32_t *corners = mesh->indices + n;
        Vector a = between(from, all[corners[0]]), b = between(from, all[corners[1]]);
        double first = volume(direction, b, a);
        if (first < 0) continue;
        Vector c = between(from, all[corners[2]]);
        double second = volume(direction, c, b), third = volume(direction, a, c), area = first + second + third;
        if (second < 0 || third < 0 || area == 0) continue;
        double distance = volume(a, c, b) / area;
        if (distance >= 0 && distance < nearest) nearest = distance;
    }
    return nearest;
}

double host_cast(const Host *host, SeamkitFloat3 from, SeamkitDouble3 direction) {
    double nearest = INFINITY;
    float reach = direction.x == 0 && direction.z == 0 ? 4 : 32;
    for (size_t n = 0; n < host->solid_count; n++) {
        const SeamkitColliders *solid = host->solids[n]->colliders;
        SeamkitFloat3 corner = seamkit_origin_place(host->origin, solid->pos);
        SeamkitFloat3 local = {from.x - corner.x, from.y - (has_flaw("lifted") ? 0.002f : 0), from.z - corner.z};
        if (fmaxf(fabsf(local.x - 32), fabsf(local.z - 32)) > 32 + reach) continue;
        if (has_flaw("gap") && solid->pos.x == 78130 && direction.y == -1) continue;
        nearest = fmin(nearest, cast_at(&solid->ground, local, direction));
        if (!has_flaw("no-bridge")) nearest = fmin(nearest, cast_at(&solid->bridges, local, direction));
    }
    return nearest;
}

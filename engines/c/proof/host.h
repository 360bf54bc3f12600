// The least of an engine: it keeps what a scene and a collider stream hand over, and holds them to their rules.
#ifndef HOST_H
#define HOST_H

#include "check.h"

#define MOST_PIECES 16384
#define MOST_SOLIDS 256

typedef struct {
    SeamkitSceneEvent *event;
    bool is_shown;
} Piece;

typedef struct {
    SeamkitScene *scene;
    SeamkitColliderStream *stream;
    SeamkitChunkPos origin;
    Piece pieces[MOST_PIECES];
    size_t piece_count;
    SeamkitColliderEvent *solids[MOST_SOLIDS];
    size_t solid_count;
    // The messages of the scene's errors, one after another.
    char log[4096];
} Host;

// One thing that the host does wrong on purpose, to show that the proof can fail. It is empty in a real run.
extern const char *flaw;

Host *host_new(const SeamkitTerrain *terrain, const SeamkitSceneSettings *settings);
void host_free(Host *host);

// Takes one of the scene's events, and says whether there was one.
bool host_take(Host *host, bool wait);

// One frame, for a player at a place in the world. With `wait`, all is there afterwards.
void host_frame(Host *host, SeamkitDouble3 player, bool wait);

// What shows and what is solid of a chunk, or null.
const SeamkitGround *host_ground(const Host *host, SeamkitChunkPos pos);
const SeamkitColliders *host_solid(const Host *host, SeamkitChunkPos pos);

// The metres along a unit ray, from a place in the engine, to the first triangle of a collider. It is infinite for
// none.
double host_cast(const Host *host, SeamkitFloat3 from, SeamkitDouble3 direction);

#endif

// Reading what the library hands over.
#ifndef PIECES_H
#define PIECES_H

#include "check.h"

// These copy every buffer to its end, as an engine's upload does.
void upload_piece(const SeamkitSceneEvent *event);
void upload_colliders(const SeamkitColliders *colliders);

// Holds a piece to what the header says of it.
void check_piece(const SeamkitSceneEvent *event);

extern size_t uploaded_bytes;

#endif

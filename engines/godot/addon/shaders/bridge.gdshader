shader_type spatial;

#define PLAIN
#include "ground.gdshaderinc"

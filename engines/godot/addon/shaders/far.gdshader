shader_type spatial;

#define FAR
#include "ground.gdshaderinc"

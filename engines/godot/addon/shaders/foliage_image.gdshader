shader_type spatial;

#define FOLIAGE
#define IMAGE
#include "prop.gdshaderinc"

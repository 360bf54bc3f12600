shader_type spatial;

#define FOLIAGE
#include "prop.gdshaderinc"

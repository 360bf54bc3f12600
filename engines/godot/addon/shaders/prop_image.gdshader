shader_type spatial;

#define IMAGE
#include "prop.gdshaderinc"

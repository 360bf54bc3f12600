shader_type spatial;

#include "ground.gdshaderinc"

shader_type spatial;

#include "prop.gdshaderinc"

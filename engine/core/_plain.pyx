include "unit.pxi"

#pragma once
#ifdef TABLE_PACKED
#include "table_bits.h"
#else
#include "table_words.h"
#endif

#pragma once
struct table { long *cells; };

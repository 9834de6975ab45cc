#pragma once
struct table { long cells[32]; };

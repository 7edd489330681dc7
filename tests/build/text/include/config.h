#pragma once
#define LEVEL 5

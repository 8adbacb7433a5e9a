// The fountain that every peer simulates, and the timing that they share.
#pragma once
#include <malloc.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <vector>

constexpr float FRAME = 1.f / 60;
constexpr float GRAVITY = -9.81f;
constexpr float DRAG = 0.5f;
constexpr float CONE = 0.4363f;  // 25 degrees
// Speeds are from 4 to 8 m/s, lives from 1.5 to 2.5 s and spins from -3 to 3 radians a second.
// The keys of both curves are at 0, 1/3, 2/3 and 1.
constexpr float SIZE_KEYS[4] = {0.2f, 1, 0.8f, 0};
constexpr float COLOR_KEYS[4][4] = {{1, 1, 0.8f, 0}, {1, 0.6f, 0.1f, 1}, {0.8f, 0.2f, 0.1f, 0.7f}, {0.2f, 0.2f, 0.2f, 0}};

// What a peer must produce for each particle.
struct Record {
  float x, y, z, size, rotation;
  uint32_t rgba;
};

inline float curve(const float (&keys)[4], float t) {
  int key = std::min(2, int(t * 3));
  return keys[key] + (keys[key + 1] - keys[key]) * (t * 3 - key);
}

inline double heap_bytes() {
  auto heap = mallinfo2();
  return double(heap.uordblks + heap.hblkhd);
}

// Prints the median time of a frame for each live particle. `frame` fills `records` and returns how many it filled.
// The means that follow show that every peer did the same work.
template <class Frame>
void measure(const char *name, double heap_before, const Record *records, Frame frame) {
  std::vector<double> times;
  size_t live = 0;
  for (int index = 0; index < 430; index++) {
    auto start = std::chrono::steady_clock::now();
    live = frame();
    asm volatile("" ::"r"(records) : "memory");
    std::chrono::duration<double, std::nano> elapsed = std::chrono::steady_clock::now() - start;
    if (index >= 180) times.push_back(elapsed.count() / live);
  }
  std::sort(times.begin(), times.end());
  double height = 0, size = 0, alpha = 0;
  for (size_t index = 0; index < live; index++) {
    height += records[index].y;
    size += records[index].size;
    alpha += (records[index].rgba >> 24) / 255.0;
  }
  printf("%-20s live=%-8zu ns=%-7.2f bytes=%-6.1f mean_height=%.2f mean_size=%.3f mean_alpha=%.3f\n", name, live,
         times[times.size() / 2], (heap_bytes() - heap_before) / live, height / live, size / live, alpha / live);
}

// The limit: an AVX2 kernel wired to this one fountain, with Euler steps, fused multiply-adds and no exact time.
// Usage: limit NAME PARTICLES
#include <immintrin.h>

#include <cmath>
#include <cstdlib>
#include <cstring>

#include "fountain.h"

using Floats = __m256;

inline Floats all(float value) { return _mm256_set1_ps(value); }
inline Floats fused(Floats a, Floats b, Floats c) { return _mm256_fmadd_ps(a, b, c); }

enum Column { X, Y, Z, VX, VY, VZ, LIFE, LIFE_PER_FRAME, ROTATION, SPIN, COLUMNS };
// Red, green, blue and alpha come first.
constexpr int SIZE_CHANNEL = 4;

struct Fountain {
  int capacity, live = 0;
  float rate, due = 0;
  float *columns[COLUMNS];
  Record *records;
  std::vector<int> dead;
  __m256i random_state = _mm256_mullo_epi32(_mm256_setr_epi32(1, 2, 3, 4, 5, 6, 7, 8), _mm256_set1_epi32(0x9e3779b9));
  // The line of each of the three pieces of each channel.
  alignas(16) float slopes[5][4] = {}, offsets[5][4] = {};

  explicit Fountain(int count) : capacity((count + count / 20 + 64) / 16 * 16), rate(count / 2.f) {
    // The odd stride keeps the columns out of each other's cache sets.
    size_t stride = (capacity + 1023) / 1024 * 1024 + 80;
    auto *memory = static_cast<float *>(aligned_alloc(64, stride * COLUMNS * sizeof(float)));
    memset(memory, 0, stride * COLUMNS * sizeof(float));
    for (int column = 0; column < COLUMNS; column++) columns[column] = memory + column * stride;
    records = static_cast<Record *>(aligned_alloc(64, (capacity + 16) * sizeof(Record)));
    dead.reserve(capacity / 50);
    for (int piece = 0; piece < 3; piece++) {
      for (int channel = 0; channel < 5; channel++) {
        auto key = [&](int index) { return channel == SIZE_CHANNEL ? SIZE_KEYS[index] : COLOR_KEYS[index][channel] * 255; };
        slopes[channel][piece] = (key(piece + 1) - key(piece)) * 3;
        offsets[channel][piece] = key(piece) - (key(piece + 1) - key(piece)) * piece;
      }
    }
  }

  // Xorshift, from 0 to 1.
  Floats random() {
    random_state ^= _mm256_slli_epi32(random_state, 13);
    random_state ^= _mm256_srli_epi32(random_state, 17);
    random_state ^= _mm256_slli_epi32(random_state, 5);
    return _mm256_cvtepi32_ps(_mm256_srli_epi32(random_state, 8)) * all(1.f / 16777216);
  }

  void spawn() {
    due += rate * FRAME;
    int count = std::min(int(due), capacity - 8 - live);
    due -= int(due);
    for (int index = live; index < live + count; index += 8) {
      auto store = [&](Column column, Floats value) { _mm256_storeu_ps(columns[column] + index, value); };
      Floats up = all(1) - random() * all(1 - cosf(CONE)), out = _mm256_sqrt_ps(all(1) - up * up);
      // The sine and cosine of half the angle round the cone, by their series.
      Floats half = (random() - all(0.5f)) * all(3.14159265f), square = half * half;
      Floats sine = half * fused(square, fused(square, fused(square, all(-1.f / 5040), all(1.f / 120)), all(-1.f / 6)), all(1));
      Floats cosine = fused(square, fused(square, fused(square, all(-1.f / 720), all(1.f / 24)), all(-0.5f)), all(1));
      Floats speed = fused(random(), all(4), all(4));
      for (Column column : {X, Y, Z, LIFE}) store(column, all(0));
      store(VX, (cosine * cosine - sine * sine) * out * speed);
      store(VY, up * speed);
      store(VZ, all(2) * sine * cosine * out * speed);
      store(LIFE_PER_FRAME, all(FRAME) / (random() + all(1.5f)));
      store(ROTATION, random() * all(6.2831853f));
      store(SPIN, fused(random(), all(6), all(-3)));
    }
    live += count;
  }

  // Transposes six columns into eight records.
  static void write_records(float *out, Floats x, Floats y, Floats z, Floats size, Floats rotation, Floats rgba) {
    auto write_half = [](Floats a, Floats b, Floats c, Floats (&rows)[3]) {
      rows[0] = _mm256_shuffle_ps(a, b, 0x44);
      rows[1] = _mm256_shuffle_ps(c, a, 0xe4);
      rows[2] = _mm256_shuffle_ps(b, c, 0xee);
    };
    Floats low[3], high[3];
    write_half(_mm256_unpacklo_ps(x, y), _mm256_unpacklo_ps(z, size), _mm256_unpacklo_ps(rotation, rgba), low);
    write_half(_mm256_unpackhi_ps(x, y), _mm256_unpackhi_ps(z, size), _mm256_unpackhi_ps(rotation, rgba), high);
    _mm256_storeu_ps(out, _mm256_permute2f128_ps(low[0], low[1], 0x20));
    _mm256_storeu_ps(out + 8, _mm256_permute2f128_ps(low[2], high[0], 0x20));
    _mm256_storeu_ps(out + 16, _mm256_permute2f128_ps(high[1], high[2], 0x20));
    _mm256_storeu_ps(out + 24, _mm256_permute2f128_ps(low[0], low[1], 0x31));
    _mm256_storeu_ps(out + 32, _mm256_permute2f128_ps(low[2], high[0], 0x31));
    _mm256_storeu_ps(out + 40, _mm256_permute2f128_ps(high[1], high[2], 0x31));
  }

  void move_and_draw() {
    // Local copies tell the compiler that the stores cannot change them.
    const int count = live;
    float *column[COLUMNS];
    std::copy(columns, columns + COLUMNS, column);
    Record *const out = records;
    const Floats kept = all(1 - DRAG * FRAME), frame = all(FRAME);
    for (int index = 0; index < count; index += 8) {
      auto load = [&](Column which) { return _mm256_loadu_ps(column[which] + index); };
      auto store = [&](Column which, Floats value) { _mm256_storeu_ps(column[which] + index, value); };
      Floats vx = load(VX) * kept, vy = fused(load(VY), kept, all(GRAVITY * FRAME)), vz = load(VZ) * kept;
      Floats x = fused(vx, frame, load(X)), y = fused(vy, frame, load(Y)), z = fused(vz, frame, load(Z));
      Floats life = load(LIFE) + load(LIFE_PER_FRAME), rotation = fused(load(SPIN), frame, load(ROTATION));
      int used = count - index >= 8 ? 255 : (1 << (count - index)) - 1;
      for (int lanes = _mm256_movemask_ps(_mm256_cmp_ps(life, all(1), _CMP_GE_OQ)) & used; lanes; lanes &= lanes - 1) {
        dead.push_back(index + __builtin_ctz(lanes));
      }
      store(VX, vx), store(VY, vy), store(VZ, vz), store(X, x), store(Y, y), store(Z, z);
      store(LIFE, life), store(ROTATION, rotation);

      Floats t = _mm256_min_ps(life, all(0.999999f));
      __m256i piece = _mm256_cvttps_epi32(t * all(3));
      auto pick = [&](const float *four) { return _mm256_permutevar_ps(_mm256_broadcast_ps((const __m128 *)four), piece); };
      auto channel = [&](int which) { return fused(pick(slopes[which]), t, pick(offsets[which])); };
      auto byte = [&](int which) { return _mm256_slli_epi32(_mm256_cvtps_epi32(channel(which)), 8 * which); };
      Floats rgba = _mm256_castsi256_ps(byte(0) | byte(1) | byte(2) | byte(3));
      write_records(&out[index].x, x, y, z, channel(SIZE_CHANNEL), rotation, rgba);
    }
  }

  void remove_dead() {
    for (; !dead.empty(); dead.pop_back()) {
      live--;
      for (float *column : columns) column[dead.back()] = column[live];
      records[dead.back()] = records[live];
    }
  }
};

int main(int, char **arguments) {
  double heap_before = heap_bytes();
  Fountain fountain(atoi(arguments[2]));
  measure(arguments[1], heap_before, fountain.records, [&] {
    fountain.spawn();
    fountain.move_and_draw();
    fountain.remove_dead();
    return size_t(fountain.live);
  });
}

// What the C++ models share: the dice, the workloads' figures, and the reply that the runner reads.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <ctime>
#include <vector>

constexpr int64_t second = 1'000'000'000;
constexpr double meanGap = second / 7.128, meanWork = second, failureChance = 0.01;
constexpr int64_t lockDuration = 30 * second;
constexpr int workerCount = 8;

// Where round trips differ from peek-lock. A leg is half a call: the way to the broker, or the way back.
constexpr double tripMeanGap = second / 6.85;
constexpr int64_t tripLockDuration = 60 * second, leg = second / 100;

// SplitMix64 and a ziggurat, as in QueueLab. <random> and ns-3's generators are slower, and are not what is compared.
class Dice {
 public:
  Dice() {
    width[0] = tailStart + 1, width[1] = tailStart, height[1] = std::exp(-tailStart);
    for (int i = 2; i < 256; i++) {
      height[i] = height[i - 1] + width[0] * height[1] / width[i - 1];
      width[i] = -std::log(height[i]);
    }
    height[256] = 1;
  }

  bool chance(double p) { return fraction(next()) < p; }

  int64_t exponential(double mean) {
    for (;;) {
      uint64_t bits = next(), layer = bits % 256;
      double x = fraction(bits) * width[layer];
      if (x < width[layer + 1]) return x * mean;
      double u = fraction(next());
      if (layer == 0) return (tailStart - std::log(1 - u)) * mean;
      if (height[layer] + u * (height[layer + 1] - height[layer]) < std::exp(-x)) return x * mean;
    }
  }

 private:
  static double fraction(uint64_t bits) { return int64_t(bits >> 11) * 0x1p-53; }

  uint64_t next() {
    uint64_t x = state += 0x9e3779b97f4a7c15;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    return x ^ x >> 31;
  }

  static constexpr double tailStart = 7.69711747013105;
  double width[257] = {}, height[257] = {};
  uint64_t state = 1;
};

inline double cpuSeconds() { return double(std::clock()) / CLOCKS_PER_SEC; }

constexpr long holdBatch = 10'000;  // Events between looks at the CPU clock.

inline void reportHold(long events, double seconds, int64_t now) {
  std::printf("{\"count\": %ld, \"seconds\": %g, \"clock\": %.9f}\n", events, seconds, double(now) / second);
}

struct Outcome {
  long acknowledged = 0, completed = 0, deliveries = 0;
  int64_t latency = 0;
  std::vector<long> histogram = std::vector<long>(1 << 16);  // By millisecond.

  void complete(int64_t took) {
    completed++;
    latency += took;
    histogram[std::min<size_t>(took / 1'000'000, histogram.size() - 1)]++;
  }

  void report(double seconds) const {
    std::printf("{\"count\": %ld, \"seconds\": %g, \"acknowledged\": %ld, \"completed\": %ld, "
                "\"deliveries\": %ld, \"latencyMean\": %g}\n",
                completed, seconds, acknowledged, completed, deliveries, double(latency) / second / completed);
  }
};

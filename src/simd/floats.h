#ifndef H2D2R_SIMD_FLOATS_H
#define H2D2R_SIMD_FLOATS_H

#include <cstddef>
#include <cstdint>
#include <vector>

namespace h2d2r {

// The most floats in one vector, and so in one cache line.
constexpr int kWidest = 16;

constexpr int whole_vectors(int size) {
  return (size + kWidest - 1) / kWidest * kWidest;
}

// Kernels read and write whole vectors, so an array of `size` floats needs
// this much room, even when a range starts in the middle of it.
constexpr int padded(int size) { return whole_vectors(size) + kWidest; }

// A vector that straddles two cache lines takes twice as long to load.
template <typename T>
struct LineAllocator {
  using value_type = T;
  static constexpr std::size_t kLine = kWidest * sizeof(float);

  LineAllocator() = default;
  template <typename U>
  LineAllocator(const LineAllocator<U>&) {}

  // The byte before the entries says how far into their block they start.
  static T* allocate(std::size_t count) {
    auto* block =
        static_cast<unsigned char*>(::operator new(count * sizeof(T) + kLine));
    const std::size_t gap =
        kLine - reinterpret_cast<std::uintptr_t>(block) % kLine;
    block[gap - 1] = gap;
    return reinterpret_cast<T*>(block + gap);
  }
  static void deallocate(T* entries, std::size_t) {
    auto* start = reinterpret_cast<unsigned char*>(entries);
    ::operator delete(start - start[-1]);
  }
  bool operator==(const LineAllocator&) const { return true; }
  bool operator!=(const LineAllocator&) const { return false; }
};

using Floats = std::vector<float, LineAllocator<float>>;

// Uninitialised storage for a large table. Huge pages are requested where the
// system has them: page faults otherwise cost more than filling the table.
class FloatTable {
 public:
  explicit FloatTable(std::size_t size = 0);
  FloatTable(const FloatTable&) = delete;
  FloatTable& operator=(const FloatTable&) = delete;
  ~FloatTable();

  float* data() const { return data_; }

 private:
  void* block_;
  float* data_;
};

}  // namespace h2d2r

#endif

// A weak BlockOut bot to start from: it puts each block as low as it can, and ignores holes.
//
//     g++ -O2 -o starter bots/starter.cpp && blockout arena --bot ./starter

#include <algorithm>
#include <climits>
#include <iostream>
#include <string>
#include <vector>

struct Cube {
    int x, y, z;
};

// A pit or a rotation: a box, and the cubes in it. y = 0 is its lowest layer.
struct Shape {
    int width = 0, height = 0, depth = 0;
    std::vector<Cube> cubes;
};

std::istream& operator>>(std::istream& input, Shape& shape) {
    std::string cells;
    input >> shape.width >> shape.height >> shape.depth >> cells;
    shape.cubes.clear();
    for (int i = 0; i < int(cells.size()); i++) {
        if (cells[i] == '#') {
            int row = i / shape.width;
            shape.cubes.push_back({i % shape.width, row % shape.height, row / shape.height});
        }
    }
    return input;
}

// The height of each column, by x and then z.
using Heights = std::vector<std::vector<int>>;

Heights heights_of(const Shape& pit) {
    Heights heights(pit.width, std::vector<int>(pit.depth, 0));
    for (Cube cube : pit.cubes) {
        heights[cube.x][cube.z] = std::max(heights[cube.x][cube.z], cube.y + 1);
    }
    return heights;
}

// What it costs to drop a block with its box at (x, z): the sum of its cubes' layers.
int cost_of(const Heights& heights, const Shape& block, int x, int z) {
    int base = 0;
    for (Cube cube : block.cubes) {
        base = std::max(base, heights[x + cube.x][z + cube.z] - cube.y);
    }
    int cost = 0;
    for (Cube cube : block.cubes) {
        cost += base + cube.y;
    }
    return cost;
}

int main() {
    Shape pit, block;
    int rotations = 0;
    while (std::cin >> pit >> rotations) {
        Heights heights = heights_of(pit);
        int least = INT_MAX, best_index = 0, best_x = 0, best_z = 0;
        for (int i = 0; i < rotations; i++) {
            int index = 0;
            std::cin >> index >> block;
            for (int x = 0; x + block.width <= pit.width; x++) {
                for (int z = 0; z + block.depth <= pit.depth; z++) {
                    int cost = cost_of(heights, block, x, z);
                    if (cost < least) {
                        least = cost;
                        best_index = index;
                        best_x = x;
                        best_z = z;
                    }
                }
            }
        }
        // std::endl flushes, without which the referee would wait in vain.
        std::cout << best_index << ' ' << best_x << ' ' << best_z << std::endl;
    }
}

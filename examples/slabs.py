# A wrong answer: it lays a slab on each pair of cells, and never checks the coarse grid.
lambda grid: "0" not in (laid := grid.replace("00", "22")) and laid

fn main() {
    let cells = vec![0; 2];
    cells[0] = 1;
    cells[1] = 2;
}

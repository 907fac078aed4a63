//! Dominators and natural loops of a graph whose nodes are numbers, with node 0 as the entry.
//!
//! Node `a` *dominates* `b` if every path from the entry to `b` passes `a`. An unreachable node dominates nothing and
//! nothing dominates it. A *natural loop* is a header with the nodes that reach one of its latches without passing it,
//! where a *latch* is a predecessor that the header dominates. A cycle with two ways in has no such header: it is no
//! loop here, though it may be inside one.
//!
//! Dominators are computed as in Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm".

/// A node of the graph.
pub type Node = usize;

/// A position in [`Graph::loops`].
pub type LoopId = usize;

/// A natural loop.
#[derive(Clone, Debug)]
pub struct Loop {
    /// The one node that is entered from outside.
    pub header: Node,
    /// The nodes with an edge back to the header, each once.
    pub latches: Vec<Node>,
    /// The smallest loop around this one.
    pub parent: Option<LoopId>,
    /// 1 for an outermost loop.
    pub depth: u32,
    /// All nodes, those of inner loops too, in reverse postorder. The header is first.
    pub nodes: Vec<Node>,
}

/// A graph with its dominators and loops.
pub struct Graph {
    successors: Vec<Vec<Node>>,
    predecessors: Vec<Vec<Node>>,
    order: Vec<Node>,
    rank: Vec<usize>,
    idom: Vec<Node>,
    /// Each node's subtree of the dominator tree, as a range of preorder numbers.
    subtree: Vec<std::ops::Range<usize>>,
    loops: Vec<Loop>,
    innermost: Vec<Option<LoopId>>,
}

const UNREACHED: usize = usize::MAX;

impl Graph {
    /// Analyses the graph in which node `n` has the edges `successors[n]`.
    pub fn new(successors: Vec<Vec<Node>>) -> Self {
        let count = successors.len();
        let order = reverse_postorder(&successors);
        let (mut rank, mut predecessors) = (vec![UNREACHED; count], vec![Vec::new(); count]);
        for (at, &node) in order.iter().enumerate() {
            rank[node] = at;
            successors[node].iter().for_each(|&next| predecessors[next].push(node));
        }
        let (idom, subtree, innermost) = (vec![UNREACHED; count], vec![0..0; count], vec![None; count]);
        let mut graph = Self { successors, predecessors, order, rank, idom, subtree, loops: Vec::new(), innermost };
        graph.find_dominators();
        graph.number_dominator_tree();
        graph.find_loops();
        graph
    }

    /// The reachable nodes in reverse postorder: each comes after those that dominate it.
    pub fn order(&self) -> &[Node] {
        &self.order
    }

    /// The position of a reachable node in [`Self::order`].
    pub fn rank(&self, node: Node) -> usize {
        self.rank[node]
    }

    /// Whether a path leads from the entry to `node`.
    pub fn is_reachable(&self, node: Node) -> bool {
        self.rank[node] != UNREACHED
    }

    /// The reachable nodes with an edge to `node`, once for each edge.
    pub fn predecessors(&self, node: Node) -> &[Node] {
        &self.predecessors[node]
    }

    /// The closest other node that dominates `node`.
    pub fn idom(&self, node: Node) -> Option<Node> {
        (node != 0 && self.is_reachable(node)).then(|| self.idom[node])
    }

    /// Whether `a` dominates `b`. A reachable node dominates itself.
    pub fn dominates(&self, a: Node, b: Node) -> bool {
        self.is_reachable(b) && self.subtree[a].contains(&self.subtree[b].start)
    }

    /// All loops, each before those inside it.
    pub fn loops(&self) -> &[Loop] {
        &self.loops
    }

    /// The smallest loop that holds `node`.
    pub fn loop_of(&self, node: Node) -> Option<LoopId> {
        self.innermost[node]
    }

    /// The loops that hold `node`, innermost first.
    pub fn loops_around(&self, node: Node) -> impl Iterator<Item = LoopId> {
        std::iter::successors(self.loop_of(node), |&inner| self.loops[inner].parent)
    }

    /// Whether the loop, or one inside it, holds `node`.
    pub fn contains(&self, id: LoopId, node: Node) -> bool {
        self.loops_around(node).any(|around| around == id)
    }

    /// The edges that leave a loop.
    pub fn exits(&self, id: LoopId) -> Vec<(Node, Node)> {
        let edges =
            self.loops[id].nodes.iter().flat_map(|&from| self.successors[from].iter().map(move |&to| (from, to)));
        edges.filter(|&(_, to)| !self.contains(id, to)).collect()
    }

    fn find_dominators(&mut self) {
        self.idom[0] = 0;
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &node in &self.order[1..] {
                let known = self.predecessors[node].iter().copied().filter(|&from| self.idom[from] != UNREACHED);
                let idom = known.reduce(|a, b| self.common_dominator(a, b)).unwrap_or(UNREACHED);
                changed |= std::mem::replace(&mut self.idom[node], idom) != idom;
            }
        }
    }

    fn common_dominator(&self, mut a: Node, mut b: Node) -> Node {
        while a != b {
            if self.rank[a] > self.rank[b] { a = self.idom[a] } else { b = self.idom[b] }
        }
        a
    }

    fn number_dominator_tree(&mut self) {
        let mut size = vec![1; self.idom.len()];
        for &node in self.order[1..].iter().rev() {
            size[self.idom[node]] += size[node];
        }
        let mut next_free = vec![1; self.idom.len()];
        self.subtree[0] = 0..size[0];
        for &node in &self.order[1..] {
            let start = next_free[self.idom[node]];
            next_free[self.idom[node]] += size[node];
            next_free[node] = start + 1;
            self.subtree[node] = start..start + size[node];
        }
    }

    /// Outer headers come first in the order, so an inner loop overwrites `innermost` for its own nodes.
    fn find_loops(&mut self) {
        for at in 0..self.order.len() {
            let header = self.order[at];
            let mut latches: Vec<_> =
                self.predecessors[header].iter().copied().filter(|&it| self.dominates(header, it)).collect();
            latches.dedup();
            if latches.is_empty() {
                continue;
            }
            let (id, parent) = (self.loops.len(), self.innermost[header]);
            self.innermost[header] = Some(id);
            let (mut nodes, mut worklist) = (vec![header], latches.clone());
            while let Some(node) = worklist.pop() {
                if self.innermost[node].replace(id) != Some(id) {
                    nodes.push(node);
                    worklist.extend(&self.predecessors[node]);
                }
            }
            nodes.sort_by_key(|&node| self.rank[node]);
            let depth = parent.map_or(1, |parent| self.loops[parent].depth + 1);
            self.loops.push(Loop { header, latches, parent, depth, nodes });
        }
    }
}

/// Visits the last successor first, so that the first successor comes first in the result.
fn reverse_postorder(successors: &[Vec<Node>]) -> Vec<Node> {
    let (mut order, mut seen) = (Vec::new(), vec![false; successors.len()]);
    let mut stack = vec![(0, successors[0].iter())];
    seen[0] = true;
    while let Some((node, rest)) = stack.last_mut() {
        match rest.next_back() {
            Some(&next) if !std::mem::replace(&mut seen[next], true) => stack.push((next, successors[next].iter())),
            Some(_) => {}
            None => {
                order.push(*node);
                stack.pop();
            }
        }
    }
    order.reverse();
    order
}

//! Orders a render pass among the passes of crates that this crate does not depend on.

use std::collections::BTreeSet;

use bevy::ecs::{
    prelude::*,
    schedule::{InternedSystemSet, NodeId, ScheduleGraph, graph::Direction},
};

/// Orders `pass` after the other systems of `post_process`, and before the overlays: the remaining
/// systems that are ordered directly before `output`. Existing constraints take precedence.
pub(super) fn order_pass(
    schedule: &mut Schedule,
    pass: InternedSystemSet,
    post_process: InternedSystemSet,
    output: InternedSystemSet,
) {
    let find_node = |set| schedule.graph().system_sets.get_key(set).map(NodeId::Set);
    let (Some(pass_node), post_process, output) =
        (find_node(pass), find_node(post_process), find_node(output))
    else {
        return;
    };
    let graph = schedule.graph();
    let later = collect_ordered_nodes(graph, pass_node, Direction::Outgoing);
    for effect in list_system_sets(graph, post_process, &later) {
        schedule.configure_sets(pass.after(effect));
    }
    let graph = schedule.graph();
    let earlier = collect_ordered_nodes(graph, pass_node, Direction::Incoming);
    let overlays = (output.into_iter()).flat_map(|node| {
        graph
            .dependency()
            .neighbors_directed(node, Direction::Incoming)
    });
    for overlay in list_system_sets(graph, overlays, &earlier) {
        schedule.configure_sets(pass.before(overlay));
    }
}

/// Lists the type set of each system in `nodes` that is not `excluded`. A system that the schedule
/// has twice is omitted, because Bevy rejects constraints on it.
fn list_system_sets(
    graph: &ScheduleGraph,
    nodes: impl IntoIterator<Item = NodeId>,
    excluded: &BTreeSet<NodeId>,
) -> Vec<InternedSystemSet> {
    let has_one_member = |set: &InternedSystemSet| {
        let key = graph.system_sets.get_key(*set);
        key.is_some_and(|key| graph.hierarchy().neighbors(NodeId::Set(key)).count() == 1)
    };
    (nodes.into_iter())
        .flat_map(|node| list_hierarchy(graph, node, Direction::Outgoing))
        .filter(|node| !excluded.contains(node))
        .filter_map(|node| graph.systems.get(node.as_system()?))
        .filter_map(|system| {
            system
                .default_system_sets()
                .into_iter()
                .find(has_one_member)
        })
        .collect()
}

/// Returns the members of `start` and every node that runs after (`Outgoing`) or before them.
fn collect_ordered_nodes(
    graph: &ScheduleGraph,
    start: NodeId,
    direction: Direction,
) -> BTreeSet<NodeId> {
    let (mut visited, mut stack) = (BTreeSet::new(), vec![start]);
    while let Some(node) = stack.pop() {
        if visited.insert(node) {
            stack.extend(graph.hierarchy().neighbors(node));
            for set in list_hierarchy(graph, node, Direction::Incoming) {
                stack.extend(graph.dependency().neighbors_directed(set, direction));
            }
        }
    }
    visited
}

/// Lists `node` and its descendants (`Outgoing`) or ancestors.
fn list_hierarchy(graph: &ScheduleGraph, node: NodeId, direction: Direction) -> Vec<NodeId> {
    let (mut nodes, mut index) = (vec![node], 0);
    while let Some(&node) = nodes.get(index) {
        for neighbor in graph.hierarchy().neighbors_directed(node, direction) {
            if !nodes.contains(&neighbor) {
                nodes.push(neighbor);
            }
        }
        index += 1;
    }
    nodes
}

// Loads a heap snapshot with memlab, and prints each node's own size, retained size, number of edges and name.
import memlab from '@memlab/core';

memlab.config.muteConsole = true;
const snapshot = await memlab.utils.getSnapshotFromFile(process.argv[2], { buildNodeIdIndex: true });
new memlab.TraceFinder().calculateAllNodesRetainedSizes(snapshot);
snapshot.nodes.forEach((node) => {
  console.log([node.self_size, node.retainedSize, node.references.length, node.name].join('\t'));
});

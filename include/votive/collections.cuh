// Structures in shared memory: BlockStack, BlockQueue, BlockPriorityQueue and JobPool. And the
// kernel's side of GridJobPool.
#pragma once

#include <votive/collections/block_priority_queue.cuh>
#include <votive/collections/block_queue.cuh>
#include <votive/collections/block_stack.cuh>
#include <votive/collections/grid_job_view.cuh>
#include <votive/collections/job_pool.cuh>

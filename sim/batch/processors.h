/* The processor time that a container allows, from Linux's control groups of version 1 or 2.
 * OpenMP counts the machine's processors, and would start more threads than can run. */
#pragma once

/* In processors, rounded up; INT_MAX if there is no quota. `membership` is a file in the form of
 * /proc/self/cgroup, and `mount` the folder in which the groups are. */
int processors_quota(const char *membership, const char *mount);

/* Lowers the default number of threads to this process's quota, unless OMP_NUM_THREADS is set. */
void processors_keep_to_quota(void);

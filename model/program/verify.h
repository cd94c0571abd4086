/* Asserts what the machine trusts the compiler for, as a bytecode verifier would. The interpreter
 * and the JIT use operands without checking them, so a mistake here would otherwise show up far
 * away, as damaged memory. No game can make these assertions fail: a failure is our own bug. */
#pragma once

#include "model/program/program.h"

void program_verify(const Program *program);

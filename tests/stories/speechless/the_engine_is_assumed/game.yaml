name: the engine is assumed

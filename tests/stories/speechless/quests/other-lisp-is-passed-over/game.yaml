name: Engine

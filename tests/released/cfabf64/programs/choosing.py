# choosing.py
def shorter(problem):
    return min(problem.greedy(), problem.critical_path(), key=problem.cycles)

cdef int TUNE[40]
def _tune(text):
    d = dict(hist=(0,1), mate=(1,1), sing=(2,1), corr=(3,21), prob=(4,1), drop=(5,0), bario=(6,1), razor=(7,1), hp=(8,3000), cut=(9,1024),
      rfp=(10,150), bonus=(11,200), sm=(12,3), sd=(13,6), lmp=(14,5), lmps=(15,8), see=(16,260), fb=(17,160), fd=(18,140), hr=(19,10), qd=(20,150), lmr=(21,0), ce=(22,3),
      lively=(23,1), b=(24,0), c=(25,0), d=(26,0), e=(27,0), f=(28,0))
    for i, v in d.values(): TUNE[i] = v
    for w in text.split(","):
        if w: TUNE[d[w.split(":")[0]][0]] = int(w.split(":")[1])
import os
_tune(os.environ.get("T", ""))

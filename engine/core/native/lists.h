/* Makes an instance of a subclass of list that adds no field. The stable ABI can size only a plain list at once, and
   copying that into the subclass would cost a sixth of a random playout. So the new list changes its class. */
static PyObject *new_list(PyObject *list_type, void **items, int count) {
    PyObject *list = PyList_New(count);
    if (!list) return NULL;
    for (int index = 0; index < count; index++) {
        Py_INCREF((PyObject *)items[index]);
        PyList_SetItem(list, index, (PyObject *)items[index]);
    }
    Py_INCREF(list_type);
    Py_SET_TYPE(list, (PyTypeObject *)list_type);
    return list;
}

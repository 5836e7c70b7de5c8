// The table of inst/include/ropencl.h, through which other packages' C code calls this one.
#ifndef ROPENCL_TABLE_H
#define ROPENCL_TABLE_H

// Lets other packages find the table.
void table_register(void);

#endif

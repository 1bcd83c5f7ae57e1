# Joins the Fortran sources into one file, each module after those that it uses.
#   cmake -DFOLDER=fortran -DOUTPUT=dgmaxwell.f90 -P JoinFortran.cmake
cmake_minimum_required(VERSION 3.22)

function(append_module name)
  if(name IN_LIST appended)
    return()
  endif()
  file(READ ${FOLDER}/${name}.f90 text)
  string(REGEX MATCHALL "\n *use dgmaxwell_[a-z0-9_]+" uses "${text}")
  list(TRANSFORM uses REPLACE "\n *use dgmaxwell_" "")
  foreach(used IN LISTS uses)
    append_module(${used})
  endforeach()
  file(APPEND ${OUTPUT} "\n${text}")
  set(appended ${appended} ${name} PARENT_SCOPE)
endfunction()

file(WRITE ${OUTPUT} "! The dgmaxwell module, joined from the files of its source tree.\n")
append_module(dgmaxwell)

# The binary, with the man page and completions that it generates, and the packages of them.
include(GNUInstallDirs)
install(TARGETS kvplan)
install(FILES README.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})

function(install_generated what folder name)
  set(file ${PROJECT_BINARY_DIR}/generated/${name})
  install(CODE "
    file(MAKE_DIRECTORY \"${PROJECT_BINARY_DIR}/generated\")
    execute_process(COMMAND \"$<TARGET_FILE:kvplan>\" generate ${what}
                    OUTPUT_FILE \"${file}\" COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES ${file} DESTINATION ${folder})
endfunction()
install_generated(man ${CMAKE_INSTALL_MANDIR}/man1 kvplan.1)
install_generated(bash ${CMAKE_INSTALL_DATADIR}/bash-completion/completions kvplan)
install_generated(zsh ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions _kvplan)
install_generated(fish ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d kvplan.fish)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The kvplan maintainers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libcurl4, ca-certificates") # To read models from the Hub.
include(CPack)

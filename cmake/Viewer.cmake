# Bundles viewer/ with its layout library into one page, and embeds that. npm fetches what the lock file pins.
function(onnxlint_embed_viewer)
  find_program(ONNXLINT_NODE node REQUIRED NO_CMAKE_FIND_ROOT_PATH)
  find_program(ONNXLINT_NPM NAMES npm.cmd npm NAMES_PER_DIR REQUIRED NO_CMAKE_FIND_ROOT_PATH)

  # The work is done in a copy, so that the source folder may be read-only.
  set(source ${PROJECT_SOURCE_DIR}/viewer)
  set(copy ${PROJECT_BINARY_DIR}/viewer)
  file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${source} ${source}/src/*)
  foreach(file IN LISTS scripts ITEMS .npmrc package.json package-lock.json bundle.js)
    configure_file(${source}/${file} ${copy}/${file} COPYONLY)
  endforeach()

  set(stamp ${copy}/node_modules/installed)
  if("${copy}/package-lock.json" IS_NEWER_THAN "${stamp}")
    execute_process(COMMAND ${ONNXLINT_NPM} ci --omit=dev --prefer-offline --no-audit --no-fund --loglevel=error
                    WORKING_DIRECTORY ${copy} OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
    file(TOUCH ${stamp})
  endif()
  execute_process(COMMAND ${ONNXLINT_NODE} bundle.js WORKING_DIRECTORY ${copy} COMMAND_ERROR_IS_FATAL ANY)
  onnxlint_embed(viewer_page ${copy}/out viewer.html)
endfunction()
